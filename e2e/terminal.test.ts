import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { LINKS } from './rig/link.ts';
import { type TestMirror, useSite } from './rig/mirror.ts';
import { run } from './rig/process.ts';
import { dice, write } from './rig/trees.ts';

const { site, addMirror } = useSite();

/** What a person would see: the command runs on a real pseudo-terminal. */
async function onTerminal({ cli }: TestMirror, ...args: string[]) {
  const script = 'import pty, sys; pty.spawn(sys.argv[1:])';
  return (await run('python3', ['-c', script, process.execPath, cli.entry, ...args], cli.options)).stdout;
}

test('long work shows its phase, files, bytes, rate and time left on a terminal, and nothing in a pipe', async () => {
  const mirror = await addMirror();
  write(mirror.tree, 'plate.exr', dice(1).bytes(3 << 20));
  site().link.shape = LINKS.dsl;
  const screen = await onTerminal(mirror, 'sync');
  site().link.shape = LINKS.open;
  expect(screen).toMatch(
    /Copying {2}0\/1 file {2}[\d.]+ [kM]B\/3\.1 MB {2}[\d.]+ [kM]B\/s {2}\d+ seconds? left/,
  );
  expect((await mirror.cli.must('verify', 'film')).stderr).toBe('');
});

test("a server's file names cannot drive the terminal", async () => {
  const mirror = await addMirror();
  const name = 'evil\x1b]0;title\x07\n.txt';
  write(mirror.tree, name, 'x');
  await mirror.sync();
  fs.rmSync(path.join(mirror.current, name));
  const { stdout } = await mirror.cli.run('verify', 'film');
  expect(stdout).toContain('evil\\x1b]0;title\\x07\\x0a.txt');
});
