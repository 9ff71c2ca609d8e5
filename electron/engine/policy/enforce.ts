// What the policy keeps a user from doing. The command line and the window both come through here.
import { LifeboatError } from '#shared/errors.ts';
import type { Managed } from '#shared/policy.ts';
import { disk } from '../disk/disk.ts';
import type { Configuration } from '../mirror/configuration.ts';
import { realFolder } from '../mirror/folders.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { retirementOf } from '../mirror/retired.ts';
import { valueOf } from './fields.ts';
import type { DeclaredMirror, Policy } from './model.ts';
import { policyFor } from './policy.ts';
import { isPractice } from './practice.ts';

/** `folder` has its links resolved. */
interface Listed {
  name: string;
  folder: string;
}

function forbid({ file = '' }: Policy, what: string): never {
  throw new LifeboatError('forbidden', `The policy ${file} ${what}; ask whoever runs this computer.`, {
    file,
  });
}

function isAt(declared: DeclaredMirror, folder: string): boolean {
  try {
    return declared.folder === folder || realFolder(declared.folder) === folder;
  } catch {
    return false;
  }
}

/** Locks go by the folder, since its settings are the same under any name. */
const declaredAt = (policy: Policy, folder: string): DeclaredMirror | undefined =>
  policy.mirrors.find((declared) => isAt(declared, folder));

/** Undefined if no policy governs it. */
export function managedOf(home: string, { name, folder }: Listed): Managed | undefined {
  const policy = policyFor(home);
  const { file } = policy;
  if (file === undefined) return undefined;
  const declared = declaredAt(policy, folder);
  if (!declared && isPractice(home, folder)) return undefined;
  const listed = declared?.name === name;
  let stopped: string | null = null;
  if (policy.paused) stopped = `The policy ${file} has paused every mirror.`;
  else if (!listed && !policy.allowOtherMirrors)
    stopped = `The policy ${file} allows only the mirrors that it lists, and ${name} is not one.`;
  return { file, listed, locked: declared?.locked ?? [], stopped };
}

/** By its owner, or by the policy. */
export function isPaused({ home, name, layout, registration: { folder } }: Mirror): boolean {
  return disk.lstat(layout.paused) !== undefined || Boolean(managedOf(home, { name, folder })?.stopped);
}

/** The mirrors that the policy would have here, had they not been retired. */
export function listedButRetired(home: string): string[] {
  return policyFor(home).mirrors.flatMap(({ name }) => (retirementOf(home, name)?.erased ? name : []));
}

export function refuseIfStopped(home: string, mirror: Listed): void {
  const { file = '', stopped } = managedOf(home, mirror) ?? {};
  if (!stopped) return;
  const message = `${stopped} Nothing was changed; ask whoever runs this computer.`;
  throw new LifeboatError('paused', message, { file });
}

/** A change towards the policy's own value is let through. */
export function refuseLockedChange(
  home: string,
  { name, folder }: Listed,
  before: Configuration,
  after: Configuration,
): void {
  const policy = policyFor(home);
  const { locked = [], values = {} } = declaredAt(policy, folder) ?? {};
  const changed = locked.filter((key) => ![valueOf(before, key), values[key]].includes(valueOf(after, key)));
  if (changed.length > 0) forbid(policy, `locks ${changed.join(', ')} for ${name}, so nothing was changed`);
}

/** For a rate that one command gives in place of the mirror's limits. A recovery may, since it cannot wait. */
export function refuseOwnLimit(home: string, name: string | undefined, limit: number | undefined): void {
  if (limit === undefined) return;
  const policy = policyFor(home);
  const locked = policy.mirrors.find((declared) => declared.name === name)?.locked ?? [];
  if (locked.includes('limit') || locked.includes('limit-times'))
    forbid(policy, `locks the limit for ${name}, so --limit cannot replace it`);
}

/** For `add` and `open`. */
export function refuseToList(home: string, { name, folder }: Listed, sshConfig?: string): void {
  const policy = policyFor(home);
  const declared =
    declaredAt(policy, folder) ?? policy.mirrors.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!declared) {
    if (!policy.allowOtherMirrors && !isPractice(home, folder))
      forbid(policy, 'allows only the mirrors that it lists');
  } else if (declared.name !== name || !isAt(declared, folder)) {
    forbid(policy, `keeps the mirror ${declared.name} at ${declared.folder}`);
  } else if (
    sshConfig &&
    declared.locked.includes('ssh-config') &&
    sshConfig !== declared.values['ssh-config']
  )
    forbid(policy, `locks ssh-config for ${name}`);
}

/** A file that cannot be read may forbid this copy, or its disk. Copies that exist go on, but a new one can wait. */
export function refuseToStart(home: string, folder: string): void {
  const { neverRead, problem } = policyFor(home);
  if (neverRead && !isPractice(home, folder))
    throw new LifeboatError('bad-policy', `No mirror can be added until the policy can be used.\n${problem}`);
}

export function refuseToRemove(home: string, mirror: Listed): void {
  if (managedOf(home, mirror)?.listed)
    forbid(policyFor(home), `lists ${mirror.name}, so it cannot be removed`);
}
