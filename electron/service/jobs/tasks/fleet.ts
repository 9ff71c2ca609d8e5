import { isAbsolute } from 'node:path';
import type { CallInput, CallOutput } from '#shared/api.ts';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Context } from '../../../engine/context.ts';
import { allowAgain } from '../../../engine/mirror/retired.ts';
import { policyFor } from '../../../engine/policy/policy.ts';
import { parseSource } from '../../../engine/ssh/source.ts';
import { typedPath } from '../../typed-path.ts';

type Wanted = Omit<CallInput<'readFleet'>, 'jobId' | 'unattended'>;

function typedLocation(location: string): string {
  return !isAbsolute(location) && /^[^/]*:/.test(location) ? location : typedPath(location, 'bad-source');
}

/** As `replaceHostKey` takes it. */
function serverOf(location: string): string {
  const { user, host, port } = parseSource(location);
  return `${user ? `${user}@` : ''}${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;
}

export const FLEET_TASKS = {
  async readFleet(
    { before, hostKey, last, minCopies, ...typed }: Wanted,
    context: Context,
  ): Promise<CallOutput<'readFleet'>> {
    const { readFleet } = await import('../../../engine/fleet/read.ts');
    const policy = policyFor(context.home);
    const location = typed.location === undefined ? policy.fleet : typedLocation(typed.location);
    const sshConfig = typed.sshConfig ? typedPath(typed.sshConfig, 'bad-ssh-config') : policy.sshConfig;
    try {
      return await readFleet(location, { before, hostKey, last, minCopies, sshConfig }, context);
    } catch (error) {
      if (!location || !hasCode(error, 'host-key-changed')) throw error;
      const details = { ...error.details, server: serverOf(location), ...(sshConfig && { sshConfig }) };
      throw new LifeboatError(error.code, error.message, details);
    }
  },

  async reportToFleet(_input: null, { home, signal }: Context): Promise<void> {
    const { publishReport } = await import('../../../engine/fleet/publish.ts');
    await publishReport(home, { signal });
  },

  async publicKey({ make }: CallInput<'publicKey'>, { home }: Context): Promise<CallOutput<'publicKey'>> {
    const { ensureOwnKey, readOwnKey } = await import('../../../engine/reach/own-key.ts');
    const key = readOwnKey(home) ?? (make ? ensureOwnKey(home) : undefined);
    return key ? { line: key.line, fingerprint: key.fingerprint } : null;
  },

  async planRetirement({ name }: { name: string }, { home }: Context): Promise<CallOutput<'planRetirement'>> {
    const { NO_WIPE, planRetirement } = await import('../../../engine/retire/retire.ts');
    return { ...planRetirement(home, name), limits: NO_WIPE };
  },

  forgetRetirement({ name }: { name: string }, { home }: Context): CallOutput<'forgetRetirement'> {
    allowAgain(home, name);
    return null;
  },

  async retireMirror(
    { name, evenIfHeld }: CallInput<'retireMirror'>,
    context: Context,
  ): Promise<CallOutput<'retireMirror'>> {
    const { retireMirror } = await import('../../../engine/retire/retire.ts');
    return retireMirror(name, { evenIfHeld }, context);
  },
};
