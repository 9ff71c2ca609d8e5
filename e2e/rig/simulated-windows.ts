// Has Node's own calls refuse what libuv's src/win/fs.c refuses. The disk beneath is still this system's.
import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';

const MAX_PATH = 260;
const FAT_FIRST = Date.UTC(1980, 0, 1) / 1000;

export const refusal = (code: string) => Object.assign(new Error(code), { code, syscall: 'simulated' });

/** Runs `check` ahead of each call of one of `fs`'s functions, until the test ends. */
export function before(name: string, check: (...args) => void) {
  const original = fs[name];
  fs[name] = (...args) => (check(...args), original(...args));
  onTestFinished(() => void (fs[name] = original));
}

/** `held`: how many more times each path is refused because a program has it open. Waiting takes no time. */
export function simulateWindows() {
  const held = new Map<string, number>();
  const waits = vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  onTestFinished(() => waits.mockRestore());
  const look = (path) => fs.lstatSync(path, { throwIfNoEntry: false });

  function refuseIfHeld(path, code: string) {
    for (const [open, times] of held) {
      if (times === 0 || !`${open}/`.startsWith(`${path}/`)) continue;
      held.set(open, times - 1);
      throw refusal(open === `${path}` ? code : 'EPERM');
    }
  }

  for (const name of ['openSync', 'mkdirSync']) {
    before(name, (path) => {
      if (Buffer.isBuffer(path) && `${path}`.length >= MAX_PATH) throw refusal('ENOENT');
    });
  }
  before('renameSync', (from, to) => {
    refuseIfHeld(from, 'EBUSY');
    refuseIfHeld(to, 'EPERM');
    const occupant = look(to);
    if (occupant && (occupant.isDirectory() || !(occupant.mode & 0o200))) throw refusal('EPERM');
  });
  before('unlinkSync', (path) => refuseIfHeld(path, 'EBUSY'));
  before('lutimesSync', (_path, _accessed, modified) => {
    if (Number(modified) < FAT_FIRST) throw refusal('EINVAL');
  });
  const { symlinkSync } = fs;
  fs.symlinkSync = (target, path) => symlinkSync(`${target}`.replaceAll('/', '\\'), path);
  onTestFinished(() => void (fs.symlinkSync = symlinkSync));
  return { held, waits };
}
