import { hasCode, LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Context } from '../context.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { mirrorNames } from '../mirror/registry.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { connect } from '../ssh/connect.ts';
import type { ConnectOptions, SshTarget } from '../ssh/connection.ts';
import { namesFingerprint } from '../ssh/host-key.ts';
import { replaceKeys } from '../ssh/known-hosts.ts';
import { parseSource } from '../ssh/source.ts';
import { parseServer } from './address.ts';

export interface Replacement {
  /** A mirror, or else a server. */
  name?: string | undefined;
  server?: string | undefined;
  sshConfig?: string | undefined;
  /** The new key's, as its owner was told it. */
  fingerprint: string;
}

export interface Replaced {
  host: string;
  fingerprint: string;
  /** Empty if the server was not known before. */
  knownFingerprint: string;
}

function placeOf({ name, server, sshConfig }: Replacement, home: string): [SshTarget, string | undefined] {
  if (name === undefined || !mirrorNames(home).includes(name))
    return [parseServer(server ?? name ?? ''), sshConfig];
  const { settings, registration } = loadMirror(home, name);
  return [parseSource(settings.source), sshConfig ?? registration.sshConfig];
}

async function findChange(target: SshTarget, options: ConnectOptions): Promise<LifeboatError> {
  try {
    (await connect(target, options)).close();
  } catch (error) {
    if (hasCode(error, 'host-key-changed', 'host-key-unknown')) return error;
    if (!hasCode(error, 'sign-in-needed')) throw error;
  }
  const message = `The key of ${target.host} is the one that Lifeboat trusts already; there is nothing to replace.`;
  throw new LifeboatError('usage', printable(message));
}

/** Trusts a server's changed or unknown key from now on, if the server shows that very key, and its former ones no longer. */
export async function replaceHostKey(wanted: Replacement, context: Context): Promise<Replaced> {
  const { home, signal, askSecret } = context;
  const [target, sshConfig] = placeOf(wanted, home);
  // A jump host may want a password before the server can be seen at all.
  const options = { ...connectOptionsFor(home), sshConfig, signal, askSecret };
  // With no fingerprint named, no setting accepts an unknown key before it has been compared.
  const change = await findChange(target, { ...options, hostKey: '' });
  const { host = '', fingerprint = '', knownFingerprint = '', name, key, knownKeys } = change.details ?? {};
  // A revoked key comes without these, and stays revoked.
  if (!name || !key) throw change;
  if (!namesFingerprint(wanted.fingerprint, fingerprint)) {
    const message = `${host} shows a key other than the one you gave, so nothing was replaced; tell its administrator.`;
    throw new LifeboatError(change.code, message, change.details);
  }

  const bytesOf = (base64: string): Buffer => Buffer.from(base64, 'base64');
  try {
    replaceKeys(options.acceptedHostKeys, name, bytesOf(key), knownKeys?.split(' ').map(bytesOf) ?? []);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const message = `The new key could not be saved in ${options.acceptedHostKeys} (${code}); make that folder writable.`;
    throw new LifeboatError('disk-error', printable(message));
  }
  return { host, fingerprint, knownFingerprint };
}
