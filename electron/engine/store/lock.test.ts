import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { toBuffer } from '../tree/names.ts';
import { layoutOf } from './layout.ts';
import { lockMirror } from './lock.ts';

const TAKE = `
  const { DatabaseSync } = require('@photostructure/sqlite');
  new DatabaseSync(process.argv[1]).exec('BEGIN EXCLUSIVE');`;

test('a second try in one process keeps the lock, with the byte that SQLite writes on macOS and exFAT', async () => {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/lifeboat-lock-`);
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const layout = layoutOf(folder);
  fs.mkdirSync(toBuffer(layout.private));
  const lock = await lockMirror(layout);
  // From another process, since closing the file here would itself drop the lock.
  spawnSync('sh', ['-c', 'printf S > "$0"', layout.lock]);
  await expect(lockMirror(layout, { background: true })).rejects.toMatchObject({ code: 'busy' });
  const { stderr } = spawnSync(process.execPath, ['-e', TAKE, layout.lock], { encoding: 'utf8' });
  lock.release();
  expect(stderr).toContain('database is locked');
});
