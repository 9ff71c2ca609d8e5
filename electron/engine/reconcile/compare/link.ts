import { once } from 'node:events';
import type { Context } from '../../context.ts';
import { Meter } from '../../meter.ts';
import { type Route, withSource } from '../../reach/reach.ts';
import { type Delivery, firstScan, type Remote, type Want } from '../../remote/remote.ts';
import type { Located } from '../../tree/entry.ts';
import { ancestorsOf, type BytePath, parentOf, ROOT } from '../../tree/names.ts';
import { Patterns } from '../../tree/patterns.ts';
import { Drafts } from '../../tree/trees.ts';
import { finder } from '../../tree/walk.ts';

/** A `?` stands for one byte, so this needs no escapes. A few folders too many do no harm. */
const loosely = (folder: BytePath): string => (folder === ROOT ? '' : `/${folder.replace(/[^\w./-]/g, '?')}`);

/** Leaves out all but the files that lie directly in `folders`, and the way to them. */
function onlyFilesIn(folders: BytePath[]): Patterns {
  const ways = new Set([...ancestorsOf(folders), ...folders]);
  ways.delete(ROOT);
  return new Patterns([
    '*',
    ...folders.map((folder) => `!${loosely(folder)}/*`),
    '*/',
    ...Array.from(ways, (folder) => `!${loosely(folder)}/`),
  ]);
}

interface Listed {
  folders: Set<BytePath>;
  find: (path: BytePath) => Located | undefined;
  unread: BytePath[];
}

/** One connection to a plan's server, kept from row to row. It lists only the folders that are being looked at. */
export class ServerLink {
  private session: { remote: Promise<Remote>; ending: AbortController; ended: Promise<unknown> } | undefined;
  private listed: Listed | undefined;

  constructor(private readonly route: () => Route) {}

  get isOpen(): boolean {
    return this.session !== undefined;
  }

  /** What is at `path`. If that takes a listing, the folders of the paths that come `soon` are listed with it. */
  async find(
    path: BytePath,
    soon: BytePath[],
    context: Context,
  ): Promise<Located | 'unreadable' | undefined> {
    if (!this.listed?.folders.has(parentOf(path))) this.listed = await this.list([path, ...soon], context);
    const isUnread = this.listed.unread.some((unread) => `${path}/`.startsWith(`${unread}/`));
    return this.listed.find(path) ?? (isUnread ? 'unreadable' : undefined);
  }

  /** The files must have been found since the last listing. */
  async read(wants: Want[], context: Context): Promise<Delivery> {
    return (await this.open(context)).read(wants, { prove: false });
  }

  hasListed(path: BytePath): boolean {
    return this.listed?.folders.has(parentOf(path)) ?? false;
  }

  forgetListing(): void {
    this.listed = undefined;
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = this.listed = undefined;
    session?.ending.abort();
    await session?.ended;
  }

  private async list(paths: BytePath[], context: Context): Promise<Listed> {
    const [folders, trees] = [new Set(paths.map(parentOf)), new Drafts()];
    const scan = await (await this.open(context)).scan(firstScan(trees, onlyFilesIn([...folders])));
    return { folders, find: finder(trees, scan.root), unread: scan.unread.map(({ path }) => path) };
  }

  private open({ home, askSecret }: Context): Promise<Remote> {
    if (this.session) return this.session.remote;
    const ending = new AbortController();
    const context = { home, askSecret, signal: ending.signal };
    const route = this.route();
    let ended: Promise<unknown> = Promise.resolve();
    const remote = new Promise<Remote>((resolve, reject) => {
      const hold = (opened: Remote): Promise<unknown> => {
        resolve(opened);
        return ending.signal.aborted ? Promise.resolve() : once(ending.signal, 'abort');
      };
      ended = Meter.during(context, (meter) => withSource(route, context, meter, hold)).catch(reject);
    });
    this.session = { remote, ending, ended };
    return remote;
  }
}
