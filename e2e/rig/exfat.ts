import { bash, must } from './process.ts';

/** A real exFAT disk at `folder/stick`: it ignores letter case, and has no links, modes or owners. */
export async function plugExfat(folder: string, size: string) {
  if (process.getuid() !== 0) throw new Error('Only root can mount an exFAT disk. Run: sudo npm test');
  await bash(`mkdir stick; truncate -s ${size} image; mkfs.exfat image`, folder);
  const device = (await must('losetup', ['--find', '--show', `${folder}/image`])).stdout.trim();
  const root = `${folder}/stick`;
  const mount = () => must('mount.exfat-fuse', [device, root]);
  // The driver outlives `umount` for a moment, and still writes.
  const unmount = () =>
    bash(`umount ${root}; while pgrep -f '^mount.exfat-fuse ${device} '; do sleep 0.02; done`);
  await mount();
  return {
    root,
    mount,
    unmount,
    unplug: () => unmount().finally(() => must('losetup', ['--detach', device])),
  };
}
