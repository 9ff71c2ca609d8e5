// The last step of a restore: a new look at the target, which hashes what it holds.
import type { Proof } from '#shared/restore.ts';
import type { Meter } from '../meter.ts';
import type { Guess } from '../plan/identify.ts';
import type { Remote } from '../remote/remote.ts';
import { isFile } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { type Pair, pairs, type Sides } from './pairs.ts';
import type { Prover, Wrong } from './prover.ts';
import { guessesIn, NOT_READ, standingOf } from './survey.ts';

const CHANGED = 'the target now holds something else there';

const proofMethod = ({ transport }: Remote): Proof['method'] =>
  transport === 'sftp' ? 'downloaded' : 'hashed';

/** Covers all that is wanted but the paths that were `left`, which are reported already. */
export async function prove(
  remote: Remote,
  sides: Sides,
  left: Set<BytePath>,
  prover: Prover,
  meter: Meter,
): Promise<Proof> {
  const proof: Proof = { method: proofMethod(remote), files: 0, bytes: 0, links: 0, unproved: [] };
  const doubt = (path: BytePath, detail: string): void =>
    void proof.unproved.push({ path: display(path), detail });
  const unasked: Wrong = new Map();
  function* plausible(): Generator<Pair> {
    for (const pair of pairs(sides)) {
      const { path, entry } = pair.want;
      if (left.has(path)) continue;
      const standing = standingOf(pair, unasked);
      if (standing === 'missing') doubt(path, 'it is not on the target');
      else if (standing !== 'same') doubt(path, pair.blocked ?? CHANGED);
      else if (entry.kind === 'link') proof.links++;
      else if (isFile(pair.want)) yield pair;
    }
  }
  const { files, bytes } = sides.view.root.tree;
  meter.begin('proving', { files, bytes });
  const onAnswer = ({ file }: Guess, wrong: Wrong): void => {
    if (wrong.has(file.path)) return doubt(file.path, wrong.get(file.path) ? CHANGED : NOT_READ);
    proof.files++;
    proof.bytes += file.entry.size;
  };
  await prover.check(remote, guessesIn(plausible()), onAnswer);
  return proof;
}
