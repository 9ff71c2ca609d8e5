// Where plans are kept: HOME/plans/MIRROR/p1, p2 and so on. A plan is written once, and appears by one rename.
import { randomUUID } from 'node:crypto';
import { LifeboatError } from '#shared/errors.ts';
import type { PlanSummary } from '#shared/reconcile.ts';
import { chunks } from '../../collections.ts';
import { disk, hasErrno } from '../../disk/disk.ts';
import {
  diskPath,
  listIfPresent,
  makeFolderAndParents,
  makeFolders,
  readWhole,
  removeAll,
  withFile,
} from '../../disk/files.ts';
import { flushFolder } from '../../disk/flush.ts';
import { sha256 } from '../../hash.ts';
import { registrationOf } from '../../mirror/registry.ts';
import { DAY_MS } from '../../time.ts';
import { type BytePath, display, join } from '../../tree/names.ts';

const KEPT_PLANS = 10;
const VALUES_A_LINE = 2000;
const HASH_LENGTH = 64;

const numberOf = (plan: string): number => Number(plan.slice(1));

/** By the mirror's identity, which outlasts its name. That comes from its folder, so it is no safe file name. */
export function shelfOf(home: string, name: string): BytePath {
  return join(join(diskPath(home), 'plans'), sha256(registrationOf(home, name).id).slice(0, 16));
}

/** Newest first. */
export function plansOn(shelf: BytePath): string[] {
  return listIfPresent(shelf)
    .filter((plan) => /^p\d+$/.test(plan))
    .sort((a, b) => numberOf(b) - numberOf(a));
}

/** Lines of JSON arrays, each behind its SHA-256, and last the count of their values. */
function writePart(path: BytePath, values: Iterable<unknown>): void {
  withFile(path, 'create', (file) => {
    const writeLine = (line: unknown[] | number): void => {
      const json = JSON.stringify(line);
      disk.write(file, Buffer.from(`${sha256(json)}${json}\n`));
    };
    let count = 0;
    for (const line of chunks(values, VALUES_A_LINE)) {
      writeLine(line);
      count += line.length;
    }
    writeLine(count);
    disk.fsync(file);
  });
}

export function readPart<Value>(folder: BytePath, part: string): Value[] {
  const bytes = readWhole(join(folder, part)) ?? Buffer.alloc(0);
  const values: Value[] = [];
  for (let start = 0, end; (end = bytes.indexOf('\n', start)) >= 0; start = end + 1) {
    const json = bytes.subarray(start + HASH_LENGTH, end);
    if (bytes.toString('latin1', start, start + HASH_LENGTH) !== sha256(json)) break;
    const line = JSON.parse(json.toString()) as Value[] | number;
    if (Array.isArray(line)) values.push(...line);
    else if (line === values.length) return values;
  }
  throw new LifeboatError(
    'store-damaged',
    `The plan in ${display(folder)} is damaged or gone; the mirror, the server and your decisions are not affected, so plan again.`,
  );
}

export function readSummary(shelf: BytePath, plan: string): PlanSummary {
  const [summary] = readPart<PlanSummary>(join(shelf, plan), 'summary') as [PlanSummary];
  return { ...summary, plan };
}

function claimName(shelf: BytePath, draft: BytePath): string {
  for (let number = numberOf(plansOn(shelf)[0] ?? 'p0') + 1; ; number++) {
    try {
      disk.rename(draft, join(shelf, `p${number}`));
      return `p${number}`;
    } catch (error) {
      if (!hasErrno(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    }
  }
}

function tidy(shelf: BytePath): void {
  const isAbandoned = (name: BytePath): boolean =>
    name.startsWith('draft-') && (disk.lstat(join(shelf, name))?.mtimeMs ?? 0) < Date.now() - DAY_MS;
  for (const name of [...plansOn(shelf).slice(KEPT_PLANS), ...disk.list(shelf).filter(isAbandoned)]) {
    removeAll(join(shelf, name));
  }
}

/** Returns the new plan's name. */
export function shelve(shelf: BytePath, parts: Record<string, Iterable<unknown>>): string {
  makeFolderAndParents(shelf);
  const draft = makeFolders(shelf, `draft-${randomUUID()}` as BytePath);
  try {
    for (const [part, values] of Object.entries(parts)) writePart(join(draft, part), values);
    flushFolder(draft);
    const plan = claimName(shelf, draft);
    flushFolder(shelf);
    tidy(shelf);
    return plan;
  } finally {
    removeAll(draft);
  }
}
