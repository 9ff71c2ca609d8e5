// Sync, verify and restore, by an installed command line, against the practice studio. It needs no SSH server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { openStudio } from '../../electron/practice/studio.ts';
import { differences } from '../rig/differences.ts';
import { run } from '../rig/process.ts';

const IS_WINDOWS = process.platform === 'win32';
const FAST_LINK = { bitsPerSecond: 1e9, roundTripMs: 0 };

const assertSame = (source: string, copy: string) =>
  assert.deepEqual(differences(source, copy, { modes: !IS_WINDOWS }), []);

export async function rehearse([program, ...before]: string[], folder: string) {
  // Most people's folders have a space in them somewhere.
  const at = (...parts: string[]) => path.join(folder, 'a rehearsal', ...parts);
  const env = { ...process.env, LIFEBOAT_HOME: at('home') };
  async function lifeboat(args: string[], expectedCode = 0) {
    const words = [...before, ...args];
    // On Windows the command is a batch file, which only a shell can start. Quoted, it would lose its folder.
    const { code, stdout, stderr } = await (IS_WINDOWS
      ? run([program, ...words.map((word) => `"${word}"`)].join(' '), [], { env, shell: true })
      : run(program, words, { env }));
    assert.equal(code, expectedCode, `lifeboat ${args.join(' ')} exited ${code}:\n${stdout}${stderr}`);
  }

  const studio = await openStudio(at('studio'), { link: FAST_LINK });
  const copy = at('mirror', 'current');
  try {
    await lifeboat(['add', 'film', studio.source, at('mirror'), '--ssh-config', studio.sshConfig]);
    await lifeboat(['sync', 'film']);
    assertSame(studio.tree, copy);
    await studio.workADay();
    await lifeboat(['sync', 'film']);
    assertSame(studio.tree, copy);
    await lifeboat(['verify', 'film']);

    await lifeboat(['restore', 'film', at('rescued')]);
    assertSame(studio.tree, at('rescued'));
    const entries = fs.readdirSync(studio.tree, { withFileTypes: true });
    const lost = entries.find((entry) => entry.isDirectory()).name;
    fs.rmSync(path.join(studio.tree, lost), { recursive: true });
    await lifeboat(['restore', 'film', studio.source]);
    assertSame(at('rescued'), studio.tree);

    // A launcher that lost the exit code would pass everything above.
    fs.rmSync(path.join(copy, lost), { recursive: true });
    await lifeboat(['verify', 'film'], 4);
  } finally {
    await studio.close();
  }
}
