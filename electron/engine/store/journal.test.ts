import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { sha256 } from '../hash.ts';
import { readJournal } from './journal.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'journal-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const touch = { place: 'a/b', mode: 0o644, mtime: '-1' };
const drop = { action: 'drop', place: 'c', seen: [1, 2.5] };
const SOUND = { record: 2, setAside: 'today', clearances: [drop], touches: [touch] };

function read(line: string) {
  fs.writeFileSync(`${folder}/journal`, `${line}\n${sha256(`${line}\n`)}`);
  return readJournal(`${folder}/journal`);
}

test('a journal with a right checksum is still damaged if it leaves the tree or makes no sense', () => {
  expect(read(JSON.stringify(SOUND))).toEqual(SOUND);
  const faults = [
    { setAside: '../..' },
    { clearances: [{ ...drop, place: '../outside' }] },
    { clearances: [{ action: 'carry-folder', place: 'a', to: '../../outside', files: 1 }] },
    { clearances: [{ ...drop, action: 'retire', hash: '../../outside' }] },
    { clearances: [{ ...drop, seen: null }] },
    { touches: [{ ...touch, place: 'a/../..' }] },
    { touches: [{ ...touch, mtime: 'soon' }] },
  ];
  const lines = ['{', 'null', ...faults.map((fault) => JSON.stringify({ ...SOUND, ...fault }))];
  expect(lines.filter(read)).toEqual([]);
});
