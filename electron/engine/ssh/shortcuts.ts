import type { Client, ParsedKey } from 'ssh2';

type Sign = (data: Buffer, done: (signature: Buffer) => void) => void;

/** All that Lifeboat touches of ssh2's private parts. package.json pins its version, and tests hold both uses. */
interface Internals {
  _remoteVer: string;
  _protocol: { authPK(user: string, key: ParsedKey, algorithm?: string, sign?: Sign): void };
}

const RSA_HASHES: Record<string, string> = { 'rsa-sha2-256': 'sha256', 'rsa-sha2-512': 'sha512' };

/** Spares every sync two exchanges that ssh2 has no option to leave out. Call it just after `connect`. */
export function takeShortcuts(client: Client): void {
  const internals = client as unknown as Internals;
  const protocol = internals._protocol;
  const send = protocol.authPK.bind(protocol);

  // A key that is at hand signs at once, without first asking whether it would do (RFC 4252, section 7).
  protocol.authPK = (user, key, algorithm, sign) => {
    const signNow: Sign = (data, done) => done(key.sign(data, RSA_HASHES[algorithm ?? '']));
    send(user, key, algorithm, sign ?? (key.isPrivateKey() ? signNow : undefined));
  };

  // ssh2 has a server that it knows as OpenSSH prove all its other host keys, which Lifeboat never uses.
  client.once('ready', () => (internals._remoteVer = ''));
}
