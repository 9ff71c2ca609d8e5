import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { Disasters } from './disasters.ts';
import { generateFilm } from './film.ts';
import { Jail } from './jail.ts';
import { keepKey } from './keys.ts';
import type { Link } from './link.ts';
import { filmFolder } from './places.ts';
import { LOOPBACK, startServer } from './server.ts';
import { work, type Workday } from './workday.ts';

const ALIAS = 'practice-studio';

/** Slow enough that the first copy can be watched, and is over in a few seconds. */
export const PRACTICE_LINK: Link = { bitsPerSecond: 6_000_000, roundTripMs: 40 };

export interface Studio {
  /** The same at every opening, so a mirror of it survives a restart. */
  source: string;
  /** The ssh_config file that reaches `source`. */
  sshConfig: string;
  /** The local folder that `source` serves. */
  tree: string;
  /** Points `sshConfig` at this opening again: another program may have opened the same folder since. */
  announce(): void;
  workADay(): Promise<Workday>;
  close(): Promise<void>;
}

/** Serves a generated film project over SSH on loopback. The folder keeps the project and its keys between runs. */
export async function openStudio(folder: string, options: { link?: Link } = {}): Promise<Studio> {
  const inside = (name: string): string => resolve(folder, name);
  const tree = filmFolder(resolve(folder));
  const served = dirname(tree);
  mkdirSync(served, { recursive: true, mode: 0o700 });
  if (!existsSync(tree)) {
    // Made aside, so that an interruption never leaves half a film to be served next time.
    rmSync(inside('unfinished'), { recursive: true, force: true });
    generateFilm(inside('unfinished'));
    renameSync(inside('unfinished'), tree);
  }

  const hostKey = keepKey(inside('host_key'));
  const userKey = keepKey(inside('user_key'));
  const server = await startServer({
    jail: new Jail(served),
    hostKey,
    userKey,
    link: options.link ?? PRACTICE_LINK,
    isOffline: () => new Disasters(folder).offline,
  });
  const announce = (): void => {
    const publicKey = `${hostKey.parsed.type} ${hostKey.parsed.getPublicSSH().toString('base64')}`;
    writeFileSync(inside('known_hosts'), `[${LOOPBACK}]:${server.port} ${publicKey}\n`);
    writeFileSync(inside('ssh_config'), sshConfig(server.port, inside('user_key'), inside('known_hosts')));
  };
  try {
    announce();
  } catch (error) {
    await server.close();
    throw error;
  }

  return {
    source: `${ALIAS}:/${basename(tree)}`,
    sshConfig: inside('ssh_config'),
    tree,
    announce,
    workADay: async () => work(tree, countDay(inside('days_worked'))),
    close: server.close,
  };
}

function countDay(file: string): number {
  const day = 1 + ((existsSync(file) && Number.parseInt(readFileSync(file, 'utf8'))) || 0);
  writeFileSync(file, `${day}\n`);
  return day;
}

/** Keeps the person's own keys, agent and known hosts out of the practice. */
function sshConfig(port: number, identity: string, knownHosts: string): string {
  return `Host ${ALIAS}
  HostName ${LOOPBACK}
  Port ${port}
  User artist
  IdentityFile ${quote(identity)}
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${quote(knownHosts)}
  GlobalKnownHostsFile none
  StrictHostKeyChecking yes
`;
}

/** In an ssh_config path, `%` opens a token and a backslash escapes. */
function quote(path: string): string {
  return `"${path.replaceAll(sep, '/').replaceAll('%', '%%').replace(/["\\]/g, '\\$&')}"`;
}
