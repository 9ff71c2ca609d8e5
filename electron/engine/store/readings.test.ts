import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { disk } from '../disk/disk.ts';
import { sha256 } from '../hash.ts';
import { Meter } from '../meter.ts';
import { Readings } from './readings.ts';

/** Reads a file ahead when it is `ageMs` old, lets `meddle` at it, and asks for its hash. */
async function hashAfter(ageMs: number, meddle = (file: string) => void file) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'readings-'));
  const file = path.join(folder, 'cache');
  fs.writeFileSync(file, 'sound');
  fs.utimesSync(file, 1e9, 1e9);
  vi.spyOn(Date, 'now').mockReturnValue(fs.statSync(file).ctimeMs + ageMs);
  onTestFinished(() => {
    vi.restoreAllMocks();
    fs.rmSync(folder, { recursive: true });
  });
  return Meter.during({ home: folder }, async (meter) => {
    const readings = new Readings();
    await readings.readAhead(file, meter);
    // Past the kernel's tick, as the age that is feigned would be.
    await sleep(30);
    meddle(file);
    const open = vi.spyOn(disk, 'open');
    return { hash: await readings.hashOf(file, fs.lstatSync(file), meter), reads: open.mock.calls.length };
  });
}

test('a file that was read ahead is not read again', async () => {
  expect(await hashAfter(5000)).toEqual({ hash: sha256('sound'), reads: 0 });
});

test('an edit since then is seen, though it kept size and date', async () => {
  const edit = (file: string) => {
    fs.writeFileSync(file, 'other');
    fs.utimesSync(file, 1e9, 1e9);
  };
  expect(await hashAfter(5000, edit)).toEqual({ hash: sha256('other'), reads: 1 });
});

test('a file that has only just changed is not read ahead', async () => {
  expect(await hashAfter(10)).toEqual({ hash: sha256('sound'), reads: 1 });
});
