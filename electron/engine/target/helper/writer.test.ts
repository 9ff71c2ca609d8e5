import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../hash.ts';
import { WRITER } from './program.ts';
import { Steps } from './steps.ts';

/** Runs the steps, and prints a letter for each call that matters to a power cut. */
const TRACED = `${WRITER.replace("'__main__'", "''")}
def traced(letter, call):
    return lambda *arguments, **options: (call(*arguments, **options), print(letter, end=''))[0]
os.pwrite, os.fsync, os.rename = traced('w', os.pwrite), traced('f', os.fsync), traced('r', os.rename)
writer = Writer(os.open('.', os.O_RDONLY), Output(), None)
writer.output.progress = lambda: None
writer.unflushed.syncfs = writer.unflushed.syncfs and traced('S', writer.unflushed.syncfs)
writer.run(Request(sys.stdin.buffer.read()))
`;

const entry = {
  kind: 'file',
  mode: 0o644,
  uid: 0,
  gid: 0,
  mtime: 0n,
  size: 3,
  linkGroup: 0,
  hash: sha256('new'),
};

test.each([
  [3, /^w{3}f{3}r{3}$/],
  [100, process.platform === 'linux' ? /^w{100}Sr{100}$/ : /^w{65}f{64}w{35}f{36}r{100}$/],
])('a replacement is flushed before it takes the name (%i files)', (count, order) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'writer-'));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  const steps = new Steps();
  for (let name = 0; name < count; name++) {
    fs.symlinkSync('old', `${cwd}/${name}`);
    steps.change({
      action: 'write-file',
      path: `${name}`,
      entry,
      replaces: { entry: { kind: 'link', target: 'old' } },
    });
    steps.literal(Buffer.from('new'));
    steps.seal();
  }
  expect(String(execFileSync('python3', ['-c', TRACED], { cwd, input: steps.view() }))).toMatch(order);
  expect(fs.readFileSync(`${cwd}/${count - 1}`, 'utf8')).toBe('new');
});

test.each([
  ['hole', (steps) => steps.hole(2 ** 50)],
  ['copy', (steps) => steps.copy('basis', 0, 2 ** 50)],
])('a %s that is longer than its file ends that file at once', (_, overrun) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'writer-'));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  fs.writeFileSync(`${cwd}/basis`, 'old');
  const steps = new Steps();
  steps.change({ action: 'write-file', path: 'file', entry });
  overrun(steps);
  execFileSync('python3', ['-c', TRACED], { cwd, input: steps.view(), timeout: 50_000 });
  expect(fs.readdirSync(cwd)).toEqual(['basis']);
});
