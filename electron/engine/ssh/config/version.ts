import { spawnSync } from 'node:child_process';
import { installedProgram } from '../../disk/program.ts';

/** The release whose rules are followed where there is no `ssh` to differ from. */
const NEWEST = 'OpenSSH_10.5p1';

let release: string | undefined;

function askSsh(): string {
  const { stderr } = spawnSync(installedProgram('ssh'), ['-V'], {
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
  });
  return /^OpenSSH_[^\s,]+/m.exec(stderr ?? '')?.[0] ?? NEWEST;
}

/** Such as `OpenSSH_9.2p1`. The first call runs `ssh -V`, so ask only when a line's meaning hangs on it. */
export const sshRelease = (): string => (release ??= askSsh());

export function sshIsAtLeast(major: number, minor: number): boolean {
  const [, ownMajor = 0, ownMinor = 0] = (/(\d+)\.(\d+)/.exec(sshRelease()) ?? []).map(Number);
  return ownMajor > major || (ownMajor === major && ownMinor >= minor);
}
