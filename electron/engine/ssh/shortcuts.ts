import type { Client, ParsedKey } from 'ssh2';

type Sign = (data: Buffer, done: (signature: Buffer) => void) => void;

/** The private parts of ssh2 that are used here. package.json pins its version, and tests hold each use. */
interface Internals {
  _remoteVer: string;
  _protocol: {
    start: () => void;
    authPK(user: string, key: ParsedKey, algorithm?: string, sign?: Sign): void;
    _handlers: Record<'EXT_INFO' | 'SERVICE_ACCEPT', (protocol: unknown, message: unknown) => void>;
  };
}

const RSA_HASHES: Record<string, string> = { 'rsa-sha2-256': 'sha256', 'rsa-sha2-512': 'sha512' };

/** Spares every sync four exchanges that ssh2 has no option to leave out. Call it just after `connect`. */
export function takeShortcuts(client: Client): void {
  const internals = client as unknown as Internals;
  const protocol = internals._protocol;
  const send = protocol.authPK.bind(protocol);

  // The wire has sent the opening line already.
  protocol.start = () => undefined;

  // A key that is at hand signs at once, without first asking whether it would do (RFC 4252, section 7).
  protocol.authPK = (user, key, algorithm, sign) => {
    const signNow: Sign = (data, done) => done(key.sign(data, RSA_HASHES[algorithm ?? '']));
    send(user, key, algorithm, sign ?? (key.isPrivateKey() ? signNow : undefined));
  };

  // Once the server has said which signatures it takes, sign-in need not wait for it to accept the service.
  const handlers = protocol._handlers;
  const { EXT_INFO: noteExtensions, SERVICE_ACCEPT: beginSignIn } = handlers;
  let hasBegun = false;
  handlers.SERVICE_ACCEPT = () => {
    if (!hasBegun) beginSignIn(protocol, 'ssh-userauth');
    hasBegun = true;
  };
  handlers.EXT_INFO = (_, extensions) => {
    noteExtensions(protocol, extensions);
    handlers.SERVICE_ACCEPT(protocol, undefined);
  };

  // ssh2 has a server that it knows as OpenSSH prove all its other host keys, which Lifeboat never uses.
  client.once('ready', () => (internals._remoteVer = ''));
}
