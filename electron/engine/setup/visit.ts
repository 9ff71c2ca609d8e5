import type { Estimate, Outline, ScannedSource, ServerFolder } from '#shared/api/setup.ts';
import type { InstalledKey } from '#shared/doctor.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { Meter } from '../meter.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { openRemote, type Transport } from '../remote/open.ts';
import { firstScan, type Scan, type ServerRemote } from '../remote/remote.ts';
import { connect } from '../ssh/connect.ts';
import type { Connection, SshTarget } from '../ssh/connection.ts';
import { parseSource } from '../ssh/source.ts';
import { display } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import { parseServer, sourceOf } from './address.ts';
import { installKey } from './key/install.ts';
import { measure } from './measure.ts';
import { Selection } from './selection.ts';
import { subjectOf } from './subject.ts';

const MOST_CHILDREN = 1000;
const BELOW_THE_TOP = ['/*/*'];

export interface Destination {
  server: string;
  sshConfig?: string | undefined;
  transport: Transport;
  hostKey?: string | undefined;
}

interface Scanned {
  remote: ServerRemote;
  trees: Drafts;
  scan: Scan;
}

/** One signed-in connection, on which someone looks around a server before mirroring part of it. */
export class Visit {
  private transport: Transport;
  private remote: Promise<ServerRemote | undefined> = Promise.resolve(undefined);
  private measuring: Promise<unknown> = Promise.resolve();
  private browsing: Promise<unknown> = Promise.resolve();
  private chosen: Scanned | undefined;

  private constructor(
    readonly destination: Destination,
    private readonly target: SshTarget,
    private readonly connection: Connection,
    /** Signing in took a password, and no key has been set up since. */
    public needsKey: boolean,
  ) {
    this.transport = destination.transport;
  }

  static async begin(destination: Destination, { home, signal, askSecret }: Context): Promise<Visit> {
    const { server, sshConfig, hostKey } = destination;
    const target = parseServer(server);
    let needsKey = false;
    const noting: Context['askSecret'] =
      askSecret &&
      ((request, withdrawn) => {
        needsKey ||= request.kind === 'password';
        return askSecret(request, withdrawn);
      });
    const options = { ...connectOptionsFor(home), sshConfig, hostKey, askSecret: noting, signal };
    const connection = await connect(target, options);
    return new Visit(destination, target, connection, needsKey);
  }

  /** On this connection, so that the password is not asked again. It closes the tree, as `browse` does. */
  async setUpKey(context: Context): Promise<InstalledKey> {
    const subject = subjectOf(context.home, this.destination);
    const { browsing } = this;
    const installing = this.remote.then(async (earlier) => {
      await browsing;
      await earlier?.close();
      return installKey(subject, { ...context, signedIn: this.connection });
    });
    this.remote = installing.then(
      () => undefined,
      () => undefined,
    );
    this.chosen = undefined;
    const installed = await installing;
    this.needsKey = false;
    return installed;
  }

  /** Lists by the transport that will sync: on some servers SFTP and the shell see different paths. */
  async browse(path: string, context: Context): Promise<ServerFolder> {
    const scanning = this.scanTree(path, BELOW_THE_TOP, context);
    this.browsing = scanning.catch(() => undefined);
    const { trees, scan } = await scanning;
    const entries = trees.read(scan.root.tree);
    const children = entries
      .filter(({ kind }) => kind !== 'file')
      .map(({ name, kind }) => ({ name: display(name), isLink: kind === 'link' }))
      .sort((a, b) => +a.name.startsWith('.') - +b.name.startsWith('.') || a.name.localeCompare(b.name));
    return {
      path: display(scan.rootPath),
      children: children.slice(0, MOST_CHILDREN),
      childCount: children.length,
      fileCount: entries.length - children.length,
    };
  }

  /** Lists the whole of the folder to be mirrored. */
  async choose(path: string, context: Context): Promise<ScannedSource> {
    const { remote, scan } = (this.chosen = await this.scanTree(path, [], context));
    return { source: this.source(), transport: remote.transport, unreadCount: scan.unread.length };
  }

  source(): string {
    return sourceOf(this.target, display(this.scanned().scan.rootPath));
  }

  outline(excludes: string[], opened: string[]): Outline {
    return this.select(excludes).outline(opened);
  }

  measure(excludes: string[]): Promise<Estimate> {
    // Two at once would each see half of the link.
    const estimate = this.measuring.then(() => measure(this.scanned().remote, this.select(excludes)));
    this.measuring = estimate.catch(() => undefined);
    return estimate;
  }

  /** Gives a job this connection in place of one of its own. Cancelling the job ends the visit. */
  async lend(context: Context): Promise<Context> {
    await (await this.remote)?.close();
    const { connection } = this;
    const earlierBytes = connection.wireBytes();
    let cancellation: Error | undefined;
    context.signal?.addEventListener('abort', () => {
      cancellation = new LifeboatError('cancelled', 'Cancelled. The next sync carries on from here.');
      connection.close();
    });
    const signedIn: Connection = {
      ...connection,
      wireBytes: () => connection.wireBytes() - earlierBytes,
      failure: () => cancellation ?? connection.failure(),
      close: () => undefined,
    };
    return { ...context, signedIn };
  }

  private scanned(): Scanned {
    if (this.chosen) return this.chosen;
    throw new LifeboatError('usage', 'No folder on the server has been chosen yet; choose one first.');
  }

  private select(excludes: string[]): Selection {
    const { trees, scan } = this.scanned();
    return new Selection(trees, scan.root, excludes);
  }

  /** Closing the remote before it stops a scan that is no longer wanted, and suits servers that allow one session. */
  private scanTree(typed: string, excludes: string[], context: Context): Promise<Scanned> {
    const { path } = parseSource(`server:${typed}`);
    return Meter.during(context, async (meter) => {
      const opening = this.remote.then(async (earlier) => {
        await earlier?.close();
        return openRemote(this.connection, path, this.transport, meter);
      });
      this.remote = opening.catch(() => undefined);
      this.chosen = undefined;
      const remote = await opening;
      this.transport = remote.transport;
      meter.begin('scanning');
      const trees = new Drafts();
      return { remote, trees, scan: await remote.scan(firstScan(trees, new Patterns(excludes))) };
    });
  }
}
