import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Site } from './site.ts';

function asRoot(program: string, ...args: string[]) {
  try {
    execFileSync(program, args, { stdio: 'pipe' });
  } catch (cause) {
    throw new Error('These tests mount small disks. Run them as root, or as: unshare -Urm npm test', {
      cause,
    });
  }
}

/** A real file system of a few megabytes, for one test. It can be unplugged and plugged in again. */
export function smallDisk(site: Site, megabytes: number) {
  const home = fs.mkdtempSync(site.at('disk-'));
  const [device, root] = ['device', 'plugged'].map((name) => path.join(home, name));
  for (const folder of [device, root]) fs.mkdirSync(folder);
  asRoot('mount', '-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', device);
  let plugged = false;
  const filler = path.join(root, 'filler');
  const disk = {
    root,
    plug() {
      asRoot('mount', '--bind', device, root);
      plugged = true;
    },
    unplug() {
      asRoot('umount', '--lazy', root);
      plugged = false;
    },
    free() {
      const { bavail, bsize } = fs.statfsSync(root);
      return bavail * bsize;
    },
    /** Another program takes all but `bytes`. */
    leaveFree: (bytes: number) =>
      fs.appendFileSync(filler, Buffer.alloc(Math.max(0, disk.free() - bytes), 1)),
    makeRoom: () => fs.rmSync(filler, { force: true }),
  };
  onTestFinished(() => {
    if (plugged) disk.unplug();
    asRoot('umount', '--lazy', device);
  });
  disk.plug();
  return disk;
}
