// A report must never land inside a source tree: a sync would write to what it copies, and one disaster take both.
import { posix } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { findRegistration, mirrorNames } from '../mirror/registry.ts';
import { startSftp } from '../remote/open.ts';
import { SftpClient, SftpError } from '../remote/sftp/client.ts';
import { expandHome } from '../remote/sftp/home.ts';
import type { Requests } from '../remote/sftp/requests.ts';
import type { Connection, ConnectOptions, SshTarget } from '../ssh/connection.ts';
import { planRoute } from '../ssh/route/plan.ts';
import { parseSource, type Source } from '../ssh/source.ts';

export interface Neighbour {
  name: string;
  path: string;
}

async function hostNameOf(target: SshTarget, options: ConnectOptions): Promise<string> {
  const route = await planRoute(target, options).catch(() => undefined);
  return (route?.destination.hostName ?? target.host).toLowerCase();
}

/** The sources that are on the fleet's host, under whatever alias. */
export async function neighboursOf(
  home: string,
  fleet: Source,
  options: ConnectOptions,
): Promise<Neighbour[]> {
  const neighbours: Neighbour[] = [];
  for (const name of mirrorNames(home)) {
    const registration = findRegistration(home, name);
    if (!registration) continue;
    const source = parseSource(registration.source);
    const isSameHost =
      source.host === fleet.host ||
      (await hostNameOf(source, { ...options, sshConfig: registration.sshConfig })) ===
        (await hostNameOf(fleet, options));
    // Another account's home is not known here, so a path from it says nothing.
    const isComparable = /^[/~]/.test(source.path) || source.user === fleet.user;
    if (isSameHost && isComparable) neighbours.push({ name, path: source.path });
  }
  return neighbours;
}

export function refuseIfInside(folder: string, neighbours: Neighbour[]): void {
  for (const { name, path } of neighbours) {
    if (/^[/~]/.exec(path)?.[0] !== /^[/~]/.exec(folder)?.[0]) continue;
    if (/^\.\.(\/|$)/.test(posix.relative(posix.join('/home', path), posix.join('/home', folder)))) continue;
    const message = `The fleet's folder lies inside the source of ${name}, so nothing is written there; name one outside it in the policy.`;
    throw new LifeboatError('folder-nested', message);
  }
}

/** With links resolved as far as the folder exists. */
async function truePath(requests: Requests, path: string): Promise<string> {
  try {
    const expanded = Buffer.from(await expandHome(requests, path));
    return (await new SftpClient(requests).realpath(expanded)).toString();
  } catch (error) {
    if (!(error instanceof SftpError)) throw error;
    const parent = posix.dirname(path);
    return parent === path ? path : posix.join(await truePath(requests, parent), posix.basename(path));
  }
}

/** Sees through links and home folders. A confined key has no SFTP, but then the server has fixed both folders. */
export async function askIfInside(
  connection: Connection,
  folder: string,
  neighbours: Neighbour[],
): Promise<void> {
  const paths = [folder, ...neighbours.map(({ path }) => path)];
  const resolved = await startSftp(connection, { heard: 0 }, (requests, close) =>
    Promise.all(paths.map((path) => truePath(requests, path))).finally(close),
  ).catch(() => paths);
  const failure = connection.failure();
  if (failure) throw failure;
  const [inner = folder, ...outer] = resolved;
  refuseIfInside(
    inner,
    neighbours.map(({ name, path }, index) => ({ name, path: outer[index] ?? path })),
  );
}
