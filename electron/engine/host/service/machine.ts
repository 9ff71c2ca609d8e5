import { homedir, userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath, typedPath } from '../../disk/files.ts';
import { accepts } from '../../disk/traits.ts';
import { display } from '../../tree/names.ts';
import { type RunProgram, runProgram } from '../programs.ts';
import { windowsAccountId } from '../windows-acl.ts';
import type { Account } from './manager.ts';

/** Links that outlast an upgrade, unlike the folder with a version in its name that they lead to. */
const LASTING_NODES = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node'];

export interface Machine {
  platform: NodeJS.Platform;
  account: Account;
  /** The words that start this command line. */
  lifeboat: string[];
  /** A policy named by the environment, which a service would not inherit. */
  policy: string | undefined;
  run: RunProgram;
}

const resolved = (path: string): string => display(disk.realpath(diskPath(path)));

export async function thisMachine(home: string): Promise<Machine> {
  if (process.versions.electron) {
    const message =
      "The desktop app can start at login by itself. For a computer with no screen, install Lifeboat's npm package, and run this with that.";
    throw new LifeboatError('usage', message);
  }
  const { platform, execPath, argv, env } = process;
  const { username: name, uid } = userInfo();
  const id = platform === 'win32' ? ((await windowsAccountId(runProgram)) ?? name) : String(uid);
  const userHome = homedir();
  const { XDG_CONFIG_HOME: chosen = '', LIFEBOAT_POLICY: policy } = env;
  const configHome = isAbsolute(chosen) ? chosen : join(userHome, '.config');
  const node = LASTING_NODES.find((link) => accepts(() => resolved(link) === execPath)) ?? execPath;
  return {
    platform,
    account: { name, id, userHome, home, configHome, systemRoot: '' },
    lifeboat: [node, resolved(argv[1] ?? '')],
    policy: policy ? typedPath(policy) : undefined,
    run: runProgram,
  };
}
