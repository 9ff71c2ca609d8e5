import { plural } from '#shared/format.ts';
import { firstScan, type Scan, type ServerRemote, type Want } from '../remote/remote.ts';
import { Selection } from '../setup/selection.ts';
import type { Subject } from '../setup/subject.ts';
import { readState } from '../store/state.ts';
import { isFile, type Located } from '../tree/entry.ts';
import { display } from '../tree/names.ts';
import { patternFor, Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import { atRoot, childrenOf } from '../tree/walk.ts';
import type { Abandoned } from './bounds.ts';
import type { Outcome } from './sheet.ts';

const FILES_TRIED = 16;
const FOLDERS_A_ROUND = 4;

export function unlisted({ cost }: Abandoned): Outcome {
  return {
    state: 'warning',
    detail: `Listing its top was stopped unfinished, after ${cost}.`,
    remedy:
      'A sync lists all of it, however long that takes. If the folder is not huge, have its disk looked at.',
  };
}

/** What was found of a source that the mirror's server commands have not prepared. */
export function withoutCommands({ state, detail, remedy }: Outcome, { mirror }: Subject): Outcome {
  const failed = mirror && readState(mirror.layout).lastSync?.error?.code === 'server-command-failed';
  return {
    state: failed || state === 'warning' ? 'warning' : 'note',
    detail: `${detail} The mirror's server commands were not run${failed ? ', and one failed in the last sync' : ''}.`,
    remedy: `${remedy ?? ''} To try them too, add --server-commands.`.trim(),
  };
}

/** The top of a source and a few folders beneath it. Listing a large tree whole could take a thin line hours. */
export class Glance {
  private trees = new Drafts();
  private readonly opened: string[] = [];
  private scan!: Scan;

  private constructor(
    private readonly remote: ServerRemote,
    private readonly excludes: string[],
  ) {}

  static async take(remote: ServerRemote, excludes: string[]): Promise<Glance> {
    const glance = new Glance(remote, excludes);
    await glance.list();
    return glance;
  }

  get selection(): Selection {
    return new Selection(this.trees, this.scan.root, []);
  }

  /** Reads the first byte of some files. A source that `shouldHoldFiles` and is empty has lost them. */
  async judge(shouldHoldFiles: boolean): Promise<Outcome> {
    const top = childrenOf(this.trees, atRoot(this.scan.root));
    const root = display(this.scan.rootPath);
    const wants = top
      .filter(isFile)
      .filter(({ entry }) => entry.size > 0)
      .slice(0, FILES_TRIED)
      .map((file): Want => ({ file, ranges: [{ start: 0, end: 1 }], write() {}, end() {} }));
    const { misses } = await this.remote.read(wants, { prove: false });
    const unread = [
      ...this.scan.unread.map(({ path }) => path),
      ...[...misses].filter(([, miss]) => miss === 'unreadable').map(([{ file }]) => file.path),
    ];
    if (unread[0] !== undefined) {
      return {
        state: 'warning',
        detail: `This account cannot read ${plural(unread.length, 'path')} at the top of ${root}, such as "${display(unread[0])}".`,
        remedy: 'Ask for access, or leave them out of the mirror.',
      };
    }
    if (top.length > 0)
      return { state: 'fine', detail: `${root} has ${plural(top.length, 'item')} at its top.` };
    const detail = `${root} has nothing to copy.`;
    if (!shouldHoldFiles) return { state: 'note', detail };
    return { state: 'warning', detail, remedy: 'The copy has files, so check that its disk is mounted.' };
  }

  /** Lists a few more folders, in the order of a walk, which soon reaches files. False if none is left. */
  async widen(): Promise<boolean> {
    const closed = (folder: Located): string[] =>
      childrenOf(this.trees, folder)
        .filter(({ entry }) => entry.kind === 'folder')
        .flatMap((child) => {
          const pattern = patternFor(display(child.path));
          return this.opened.includes(pattern) ? closed(child) : [pattern];
        });
    const next = closed(atRoot(this.scan.root)).slice(0, FOLDERS_A_ROUND);
    if (next.length === 0) return false;
    this.opened.push(...next);
    await this.list();
    return true;
  }

  private async list(): Promise<void> {
    const shown = this.opened.flatMap((folder) => [`!${folder}/*`, `${folder}/*/*`]);
    const trees = new Drafts();
    this.scan = await this.remote.scan(firstScan(trees, new Patterns(['/*/*', ...shown, ...this.excludes])));
    this.trees = trees;
  }
}
