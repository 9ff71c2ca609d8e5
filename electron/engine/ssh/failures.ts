import { type ErrorCode, LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { CANCELLED } from '../caller.ts';
import type { HostSettings } from './config.ts';
import { configError, type Directive } from './config-file.ts';
import type { SshTarget } from './connection.ts';
import { NeedsOpenSsh } from './openssh/handover.ts';

const LONGEST_QUOTE = 80;

export const failure = (code: ErrorCode, message: string): LifeboatError =>
  new LifeboatError(code, printable(message));

const quote = (text: string): string =>
  text
    .trim()
    .split(/[\r\n]/, 1)
    .join('')
    .slice(0, LONGEST_QUOTE);

export function describe({ alias, hostName, port }: HostSettings): string {
  return alias.toLowerCase() === hostName
    ? `${alias} (port ${port})`
    : `${alias} (${hostName}, port ${port})`;
}

export function cancelled(): LifeboatError {
  return failure('cancelled', CANCELLED);
}

export function refusedByConfig({ host }: SshTarget, line: Directive): LifeboatError {
  const reason = quote(line.values.join(' '));
  return configError(
    line,
    `refuses connections to ${host} ("${reason}"); use another server, or remove the line`,
  );
}

export function notInDomains(name: string, domains: string[]): LifeboatError {
  return failure(
    'unreachable',
    `No server named ${name} was found in CanonicalDomains (${domains.join(', ') || 'none'}); ` +
      'check the spelling, and that your network or VPN is up.',
  );
}

export function wrongFamily({ alias, hostName, addressFamily }: HostSettings): LifeboatError {
  return failure(
    'bad-ssh-config',
    `${hostName} is no IPv${addressFamily} address, as AddressFamily demands for ${alias}; correct ssh_config.`,
  );
}

export function timedOut(settings: HostSettings): LifeboatError {
  return failure(
    'unreachable',
    `${describe(settings)} did not answer in time; check that it is on, and that your network or VPN reaches it.`,
  );
}

export function cannotDial(settings: HostSettings, error: NodeJS.ErrnoException): LifeboatError {
  if (error.syscall === 'bind') {
    return failure(
      'unreachable',
      `This computer cannot call ${settings.alias} from ${settings.bindAddress} (${error.code}); ` +
        'join the network that gives it that address, or correct BindAddress in ssh_config.',
    );
  }
  switch (error.code) {
    case 'ETIMEDOUT':
      return timedOut(settings);
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
    case 'EAI_FAIL':
      return failure(
        'unreachable',
        `No server named ${settings.hostName} was found; check the spelling, and that your network or VPN is up.`,
      );
    case 'ECONNREFUSED':
      return failure(
        'unreachable',
        `${describe(settings)} refused the connection; check the port, and that its SSH server is running.`,
      );
    default:
      return failure(
        'unreachable',
        `${describe(settings)} cannot be reached (${error.code ?? error.message}); check your network or VPN.`,
      );
  }
}

/** `greeting` is what the other end sent instead of SSH's first line. */
export function notSsh(settings: HostSettings, greeting: string): LifeboatError {
  const cause = /^[ -~]+$/.test(quote(greeting))
    ? `is not answering as an SSH server (it said "${quote(greeting)}")`
    : 'is not answering as an SSH server';
  return failure('unreachable', `${describe(settings)} ${cause}; check the address and the port.`);
}

export function hungUp(settings: HostSettings): LifeboatError {
  return failure(
    'unreachable',
    `${describe(settings)} hung up without answering; check that this is its SSH port, or try again later.`,
  );
}

export function cannotAgree(settings: HostSettings, error: Error): LifeboatError {
  const cause = quote(error.message.replace('Handshake failed: ', ''));
  const fallback = failure(
    'protocol',
    `No secure connection could be agreed with ${settings.alias} (${cause}); ` +
      'ask its administrator to allow curve25519 and AES with an Ed25519, ECDSA or RSA host key.',
  );
  return cause.startsWith('no matching') ? new NeedsOpenSsh(fallback, "this server's algorithms") : fallback;
}

export function passwordExpired({ alias, user }: HostSettings): LifeboatError {
  return failure('sign-in-needed', `The password of ${user} on ${alias} has expired; change it with ssh.`);
}

export function lost({ alias }: HostSettings, why?: Error): LifeboatError {
  const cause = why ? ` (${quote(why.message)})` : '';
  return failure(
    'connection-lost',
    `The connection to ${alias} was lost${cause}; check the network and try again.`,
  );
}

export function wentSilent({ alias }: HostSettings): LifeboatError {
  return failure('connection-lost', `${alias} stopped answering; check the network and try again.`);
}
