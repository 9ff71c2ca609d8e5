// Turns what ssh logged into the failure that the built-in client gives for the same trouble.
import type { LifeboatError } from '#shared/errors.ts';
import type { HostSettings } from '../config.ts';
import {
  cannotDial,
  failure,
  hungUp,
  lost,
  notSsh,
  passwordExpired,
  timedOut,
  wentSilent,
} from '../failures.ts';
import { nobodyToAsk, noteOnOwnKey, waysIn } from '../keys/wording.ts';
import type { Transcript } from './transcript.ts';

interface Circumstances {
  /** What went wrong with a prompt, if one was put. */
  obstacle: string | undefined;
  canAsk: boolean;
  ownKey: string | undefined;
}

const SILENCE = /^(Timeout, server .* not responding|Connection to .* timed out)/m;

const dialError = (code: string): NodeJS.ErrnoException => Object.assign(new Error(code), { code });

function whyUnreached(settings: HostSettings, log: Transcript): LifeboatError {
  const greeting = log.last(/banner line 0: (.*)/);
  if (greeting !== undefined) return notSsh(settings, greeting);
  if (log.says(/^ssh: Could not resolve hostname/m)) return cannotDial(settings, dialError('ENOTFOUND'));
  if (log.says(/timed out/i)) return timedOut(settings);
  const cause = log.last(/^ssh: connect to host .* port \S+: (.*)/);
  if (cause) return cannotDial(settings, dialError(/refused/.test(cause) ? 'ECONNREFUSED' : cause));
  if (log.says(/^Host key verification failed/m)) {
    const remedy = `connect once with: ssh ${settings.alias}`;
    return failure('unreachable', `The ssh in ProxyCommand does not trust its server's key; ${remedy}`);
  }
  const inner = log.last(/^(.*: Permission denied \(.*\))/);
  if (inner)
    return failure('sign-in-needed', `The ssh in ProxyCommand was refused (${inner}); check its key.`);
  if (log.says(/_exchange_identification|Connection (closed|reset)|Broken pipe/)) return hungUp(settings);
  return failure('unreachable', `ssh could not reach ${settings.alias} (${log.complaint}); try it by hand.`);
}

function whyRefused(
  { alias, user }: HostSettings,
  log: Transcript,
  { canAsk, ownKey }: Circumstances,
): string {
  const methods = log.last(/^debug1: Authentications that can continue: (.*)/)?.split(',') ?? [];
  const offered = new Set(log.all(/^debug1: Offering public key: (.+?) \S+ SHA256:/));
  const exposed = log.last(/^Permissions \d+ for '(.*)' are too open/);
  if (exposed) return `ssh ignores ${exposed}, since others can read it; run: chmod 600 "${exposed}"`;
  const unsigned = log.last(/^sign_and_send_pubkey: signing failed for (.*)/);
  if (unsigned) return `A key would not sign (${unsigned}); plug it in or unlock it, and try again.`;
  if (log.says(/^debug1: Next authentication method: gssapi/m) && offered.size === 0)
    return `${alias} did not let ${user} in by Kerberos; get a ticket with kinit, and try again.`;
  if (methods.includes('publickey')) {
    return offered.size > 0
      ? `${alias} refused ${[...offered].join(' and ')} for the account ${user}${noteOnOwnKey(offered, ownKey)}; check the account's name and ` +
          `that no certificate has expired, ${waysIn(methods, canAsk)}`
      : `No key for ${alias} was found in a file or an agent; name one with IdentityFile in ssh_config.`;
  }
  if (!canAsk && methods.some((method) => method === 'password' || method === 'keyboard-interactive'))
    return nobodyToAsk(alias);
  return (
    `${alias} asks for a kind of sign-in that ssh did not give (${methods.join(', ')}); ` +
    `see whether this gets in: ssh ${alias}`
  );
}

export function explainEnd(
  settings: HostSettings,
  log: Transcript,
  circumstances: Circumstances,
): LifeboatError {
  const { obstacle } = circumstances;
  const dropped = log.says(SILENCE) ? wentSilent(settings) : lost(settings);
  switch (log.stage) {
    case 'dialling':
      return obstacle ? failure('sign-in-needed', obstacle) : whyUnreached(settings, log);
    case 'agreeing': {
      if (log.says(/^Connection (closed|reset|to .* timed out)|Broken pipe/m)) return dropped;
      const cause = log.last(/^Unable to negotiate with .*?: (no matching .*? found)/) ?? log.complaint;
      const remedy = 'update OpenSSH here, or ask its administrator what it allows.';
      return failure(
        'protocol',
        `No secure connection could be agreed with ${settings.alias} (${cause}); ${remedy}`,
      );
    }
    case 'signing-in': {
      if (log.says(/password has expired|required to change your password/i))
        return passwordExpired(settings);
      const isRefused = log.says(/Permission denied \(|^Received disconnect/m);
      if (obstacle) return failure('sign-in-needed', obstacle);
      return isRefused ? failure('sign-in-needed', whyRefused(settings, log, circumstances)) : dropped;
    }
    case 'signed-in':
      return dropped;
  }
}

export function jumpFailed(jump: HostSettings, { alias }: HostSettings, cause: string): LifeboatError {
  return failure(
    'unreachable',
    `The jump host ${jump.alias} cannot reach ${alias} (${cause}); check its name and port, and that ${jump.alias} allows forwarding.`,
  );
}
