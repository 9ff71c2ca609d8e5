// SFTP names files by path alone. Each folder on the way is seen to be real shortly before it is used, but someone
// on the server who swaps it for a link in that instant can still redirect a write. Only the helper closes that race.
import { inParallel } from '../../collections.ts';
import { Gate } from '../../gate.ts';
import type { SftpClient } from '../../remote/sftp/client.ts';
import { tolerate } from '../../remote/sftp/requests.ts';
import { sameSecond, toEntry } from '../../remote/sftp/scan.ts';
import { targetUnwritable } from '../../remote/write-failures.ts';
import type { Entry, FileEntry } from '../../tree/entry.ts';
import { type BytePath, fromBuffer, fromText, join, nameOf, parentOf, toBuffer } from '../../tree/names.ts';
import { draftOf } from '../draft.ts';
import { giveAttributes } from '../steps/attributes.ts';
import { type DraftOrder, type Medium, Refusal, shrug, type Standing } from '../steps/medium.ts';
import type { Shortfall } from '../target.ts';
import { DraftWriter } from './drafts.ts';
import { asRefusal, Refusals } from './refusals.ts';
import { subjectOf } from './subject.ts';
import { ifRefused, type Limits, type SftpWriter } from './writer.ts';

/** Twice OpenSSH's channel window, so that the line never waits. */
const IN_FLIGHT_BYTES = 4 << 20;

export class SftpMedium implements Medium {
  /** A small file takes seven round trips, so it is their number that fills a distant line. */
  readonly width = 1024;
  private readonly refusals: Refusals;
  private readonly drafts: DraftWriter;
  private readonly handles: Gate;
  private root = '' as BytePath;
  private linkComesLast: Promise<boolean> | undefined;

  constructor(
    private readonly client: SftpClient,
    private readonly writer: SftpWriter,
    private readonly typedRoot: string,
    { writeBytes, handles }: Limits,
  ) {
    this.refusals = new Refusals(writer, typedRoot);
    this.handles = new Gate(handles);
    const wire = { client, writer, writeBytes, inFlight: new Gate(IN_FLIGHT_BYTES) };
    this.drafts = new DraftWriter(wire, this.handles, this.refusals);
  }

  async open(): Promise<void> {
    const typed = fromText(this.typedRoot.replace(/(?<=[^/])\/+$/, ''));
    try {
      await this.makeRoot(typed).catch((error: unknown) => this.refusals.explain(error, parentOf(typed)));
      this.root = fromBuffer(await this.client.realpath(toBuffer(typed)).catch(asRefusal));
    } catch (error) {
      throw error instanceof Refusal
        ? targetUnwritable(`"${this.typedRoot}" on the server`, error.message)
        : error;
    }
  }

  async look(path: BytePath): Promise<Standing> {
    const attributes = await this.client
      .lstat(this.at(path))
      .catch(tolerate('no-such-file'))
      .catch(asRefusal);
    const entry = attributes && (toEntry(nameOf(path), attributes) ?? { kind: 'special' as const });
    if (entry?.kind === 'link')
      entry.target = fromBuffer(await this.client.readlink(this.at(path)).catch(asRefusal));
    return entry;
  }

  async names(folder: BytePath): Promise<BytePath[]> {
    const entries = await this.handles.pass(() => this.client.list(this.at(folder))).catch(asRefusal);
    return entries.map(({ name }) => fromBuffer(name));
  }

  isScanned = (now: FileEntry, scanned: FileEntry): boolean =>
    now.size === scanned.size && sameSecond(now.mtime, scanned.mtime);
  makeFolder = (path: BytePath, mode: number): Promise<void> =>
    this.change(path, this.writer.mkdir(this.at(path), mode));
  unlink = (path: BytePath): Promise<void> => this.clear(path, this.writer.remove(this.at(path)));
  removeFolder = (path: BytePath): Promise<void> => this.clear(path, this.writer.rmdir(this.at(path)));
  setMode = (path: BytePath, mode: number): Promise<void> =>
    this.change(path, this.writer.setstat(this.at(path), { mode }));

  async makeLink(target: BytePath, path: BytePath): Promise<void> {
    const linkComesLast = await this.findLinkOrder(path);
    const [to, at] = [toBuffer(target), this.at(path)];
    await this.change(path, linkComesLast ? this.writer.symlink(to, at) : this.writer.symlink(at, to));
  }

  makeHardLink(existing: BytePath, path: BytePath): Promise<void> {
    return this.change(path, this.writer.hardLink(this.at(existing), this.at(path)));
  }

  writeDraft(order: DraftOrder): Promise<Shortfall[] | undefined> {
    return this.drafts.write({ ...order, draft: this.absolute(order.draft) });
  }

  rename(draft: BytePath, path: BytePath): Promise<void> {
    return this.change(path, this.writer.rename(this.at(draft), this.at(path)));
  }

  /** Without OpenSSH's rename, the old file steps aside first. A cut between the two leaves it there, whole. */
  async replace(draft: BytePath, path: BytePath): Promise<void> {
    if (this.writer.offers('replace'))
      return this.change(path, this.writer.replace(this.at(draft), this.at(path)));
    const aside = draftOf(path, 'aside');
    await this.unlink(aside).catch(shrug);
    await this.rename(path, aside);
    try {
      await this.rename(draft, path);
    } catch (error) {
      await this.rename(aside, path).catch(shrug);
      throw error;
    }
    await this.unlink(aside).catch(shrug);
  }

  /** A mode goes by the call that follows links: the other needs `/proc`, which a chroot lacks. */
  setAttributes(path: BytePath, entry: Entry): Promise<Shortfall[]> {
    const { writer } = this;
    const at = this.at(path);
    const neverFollow = entry.kind === 'link';
    const subject = subjectOf(
      (wanted) =>
        (neverFollow || (writer.offers('lsetstat') && wanted.mode === undefined)
          ? writer.lsetstat(at, wanted)
          : writer.setstat(at, wanted)
        ).catch((error: unknown) => this.refusals.explain(error, this.root).catch(shrug)),
      () => this.client.lstat(at),
    );
    return giveAttributes(subject, entry).catch(asRefusal);
  }

  /** OpenSSH opens a folder as it does a file. Where a server will not, nothing more can be done. */
  async flush(paths: BytePath[]): Promise<void> {
    if (!this.writer.offers('fsync')) return;
    const flushOne = async (path: BytePath): Promise<void> => {
      const kind = (await this.look(path).catch(shrug))?.kind;
      if (kind !== 'folder' && kind !== 'file') return;
      const handle = await this.client.open(this.at(path));
      await Promise.all([this.writer.fsync(handle), this.client.close(handle)]);
    };
    await inParallel(paths, this.width, (path) => this.handles.pass(() => flushOne(path)).catch(ifRefused));
  }

  private async makeRoot(path: BytePath): Promise<void> {
    if (path === '' || (await this.client.stat(toBuffer(path)).catch(tolerate('no-such-file')))) return;
    await this.makeRoot(parentOf(path));
    await this.writer.mkdir(toBuffer(path), 0o777);
  }

  /**
   * OpenSSH takes a link's target first, and the standard takes it last. The wrong order would make a link where
   * the target points, so the order is tried once, with two harmless names.
   */
  private async findLinkOrder(beside: BytePath): Promise<boolean> {
    const [first, last] = [draftOf(draftOf(beside), 'aside'), draftOf(draftOf(beside), 'link')];
    const clear = (): Promise<unknown> =>
      Promise.all([first, last].map((path) => this.unlink(path).catch(shrug)));
    const tryOut = async (): Promise<boolean> => {
      await clear();
      await this.change(last, this.writer.symlink(this.at(first), this.at(last)));
      const made = await this.look(last);
      await clear();
      return made !== undefined;
    };
    // A trial that failed in another folder says nothing about this one.
    return (this.linkComesLast = this.linkComesLast?.catch(tryOut) ?? tryOut());
  }

  private change(path: BytePath, request: Promise<void>): Promise<void> {
    return request.catch((error: unknown) => this.refusals.explain(error, parentOf(this.absolute(path))));
  }

  /** A removal never fails for want of room. */
  private clear(path: BytePath, request: Promise<void>): Promise<void> {
    return request.catch((error: unknown) =>
      this.refusals.explain(error, parentOf(this.absolute(path)), false),
    );
  }

  private absolute(path: BytePath): BytePath {
    return (this.root === '/' ? `/${path}` : join(this.root, path)) as BytePath;
  }

  private at(path: BytePath): Buffer {
    return toBuffer(this.absolute(path));
  }
}
