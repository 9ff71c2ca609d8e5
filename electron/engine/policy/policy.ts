// Which policy is in force. The file is read at each call, so a pause reaches a sync that is already running.
import { LifeboatError, toFailure } from '#shared/errors.ts';
import { machinePolicyFile, readPolicyText } from './file.ts';
import { lastGood, ledger } from './ledger.ts';
import { noPolicy, type Policy, type PolicyText } from './model.ts';
import { parsePolicy } from './parse.ts';
import { isDemoHome } from './practice.ts';

export type { Policy };

export interface InForce {
  policy: Policy;
  /** Undefined if nothing usable was ever read. */
  written?: PolicyText;
}

const MOST_CACHED = 8;
const cache = new Map<string, Policy | LifeboatError>();

function parsed(written: PolicyText): InForce {
  const key = JSON.stringify([written.file, written.scope, written.text]);
  let result = cache.get(key);
  if (!result) {
    try {
      result = parsePolicy(written);
    } catch (error) {
      result = new LifeboatError('bad-policy', toFailure(error).message);
    }
    if (cache.size >= MOST_CACHED) cache.clear();
    cache.set(key, result);
  }
  if (result instanceof LifeboatError) throw result;
  return { policy: result, written };
}

/** A file that cannot be read may be one that forbids a key, and setting one up can wait. */
function inTrouble({ policy, written }: InForce, file: string, problem: string): InForce {
  return { written, policy: { ...policy, file, problem, allowKeySetup: false } };
}

function provisioned(home: string): InForce {
  const none = { policy: noPolicy() };
  let file = home;
  try {
    if (!ledger.exists(home)) return none;
    const applied = ledger.read(home);
    if (!applied) throw new LifeboatError('bad-policy', 'The record of the last policy is damaged.');
    file = applied.file;
    return applied.scope === 'user' ? parsed(applied) : none;
  } catch (error) {
    return inTrouble(none, file, `${toFailure(error).message}\nRun "lifeboat provision" again.`);
  }
}

function lastGoodOf(home: string, file: string): InForce | undefined {
  try {
    const saved = lastGood.read(home);
    return saved?.file === file ? parsed(saved) : undefined;
  } catch {
    return undefined;
  }
}

function remember(home: string, written: PolicyText): void {
  try {
    const saved = lastGood.read(home);
    if (saved?.text !== written.text || saved.file !== written.file) lastGood.write(home, written);
  } catch {
    // A home that cannot be written is no reason to disobey a good policy.
  }
}

/** A failed copy or a full disk leaves an empty file, and that must lift no pause and no lock. */
function refuseIfEmptied(home: string, file: string): void {
  if (lastGoodOf(home, file)?.policy.isEmpty !== false) return;
  const message = `The policy ${file} sets nothing, so it may have been cut short; to lift it, delete the file.`;
  throw new LifeboatError('bad-policy', message, { file });
}

function machineWide(home: string, file: string): InForce {
  try {
    const written = { file, scope: 'machine' as const, text: readPolicyText(file, { isFollowed: true }) };
    const found = parsed(written);
    if (found.policy.isEmpty) refuseIfEmptied(home, file);
    remember(home, written);
    return found;
  } catch (error) {
    const good = lastGoodOf(home, file);
    const outcome = good ? 'The last good policy stays in force' : 'That policy is not in force';
    const problem = `${toFailure(error).message}\n${outcome}; ask whoever runs this computer to mend it.`;
    const { policy, written } = good ?? provisioned(home);
    return inTrouble({ policy: { ...policy, scope: 'machine', neverRead: !good }, written }, file, problem);
  }
}

export function inForce(home: string): InForce {
  const file = machinePolicyFile();
  if (file === undefined) return provisioned(home);
  const found = machineWide(home, file);
  // The demo's home must get none of this machine's mirrors, and its report would replace the real one.
  return isDemoHome(home) ? { policy: { ...found.policy, fleet: undefined, mirrors: [] } } : found;
}

/** The machine-wide policy if there is one, else what `provision` last applied. It never throws: see `problem`. */
export const policyFor = (home: string): Policy => inForce(home).policy;

/** Why no key may be set up for this user. Undefined if one may. */
export function objectionToKeySetup(home: string): LifeboatError | undefined {
  const { file, allowKeySetup, problem } = policyFor(home);
  if (problem) {
    const message = `A policy that cannot be used forbids setting up keys. ${problem.replaceAll('\n', ' ')}`;
    return new LifeboatError('bad-policy', message);
  }
  if (allowKeySetup) return undefined;
  const message = `The policy ${file} forbids setting up keys; ask whoever runs this computer how it should sign in.`;
  return new LifeboatError('forbidden', message);
}
