import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { HostSettings } from './config.ts';
import type { ConnectOptions } from './connection.ts';
import { isTooShort } from './keys/fields.ts';
import {
  findKnownKeys,
  fingerprintOf,
  keyTypeOf,
  type KnownKey,
  readRevokedKeys,
  rememberKey,
  replaceKeys,
} from './known-hosts.ts';
import { NeedsOpenSsh } from './openssh/handover.ts';
import type { Pin } from './pin.ts';

/** Forgives what copying adds or drops: spaces, padding, and the name of the hash. */
export function namesFingerprint(typed: string | undefined, fingerprint: string): boolean {
  const given = typed?.split(',') ?? [];
  return given.some((one) => `SHA256:${one.trim().replace(/^SHA256:|=+$/gi, '')}` === fingerprint);
}

const withStanding = (keys: KnownKey[], standing: KnownKey['standing']): KnownKey[] =>
  keys.filter((known) => known.standing === standing);

/** Decides whether the key that a server shows is that server's. No setting in ssh_config excuses a changed one. */
export class HostKeyCheck {
  /** What known_hosts calls this server. */
  private readonly name: string;
  private readonly forName: KnownKey[];
  /** ssh also honours a line that leaves out the port, though a mismatch with it proves nothing. */
  private readonly forAnyPort: KnownKey[];
  private readonly pin: Pin | undefined;
  private newlyAccepted: Buffer | undefined;
  private shown: Buffer = Buffer.alloc(0);

  constructor(
    private readonly settings: HostSettings,
    private readonly options: Pick<
      ConnectOptions,
      'acceptedHostKeys' | 'hostKey' | 'mayBeReinstalled' | 'pinFor'
    >,
  ) {
    const { hostKeyAlias, hostName, port } = settings;
    const files = [...settings.knownHostsFiles, options.acceptedHostKeys];
    const hasPort = hostKeyAlias === undefined && port !== 22;
    this.name = hasPort ? `[${hostName}]:${port}` : (hostKeyAlias ?? hostName);
    this.forName = findKnownKeys(files, this.name);
    this.forAnyPort = hasPort ? findKnownKeys(files, hostName) : [];
    this.pin = options.pinFor?.(settings);
  }

  /** A server with several keys is asked for one of these types first. */
  knownTypes(): string[] {
    return this.pin?.types.length ? this.pin.types : this.trusted().map(({ key }) => keyTypeOf(key));
  }

  /** Undefined if the key is to be trusted. Only OpenSSH asks for a certificate, and so can know that none holds. */
  objection(key: Buffer, { lacksCertificate = false } = {}): LifeboatError | undefined {
    this.shown = key;
    const known = [...this.forName, ...this.forAnyPort];
    const revoked = withStanding(known, 'revoked').find((line) => line.key.equals(key));
    if (revoked) return this.revokedError(key, revoked.file);
    const objection = this.checkSize(key) ?? this.checkRevocationList(key);
    if (objection) return objection;
    if (this.pin) return this.pin.objection(key);
    const mayBeCertified = !lacksCertificate && withStanding(known, 'authority').length > 0;
    const doubt = this.doubt(key, this.settings.acceptsNewHostKey && !mayBeCertified);
    return doubt && mayBeCertified ? new NeedsOpenSsh(doubt, 'a host certificate') : doubt;
  }

  /** The key that was trusted. */
  describe(): string {
    const { keyType, fingerprint } = this.details(this.shown);
    return `${keyType} ${fingerprint}${this.newlyAccepted ? ', accepted now' : ''}`;
  }

  /** Call once the server has proved that it holds the key. */
  remember(): LifeboatError | undefined {
    const file = this.options.acceptedHostKeys;
    try {
      const key = this.newlyAccepted;
      // A key that was once replaced would otherwise stay refused.
      if (key && withStanding(this.forName, 'replaced').length > 0) replaceKeys(file, this.name, key, []);
      else if (key) rememberKey(file, this.name, key);
      return undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const message = `The server's key could not be saved in ${file} (${code}); make that folder writable.`;
      return new LifeboatError('disk-error', printable(message));
    }
  }

  private doubt(key: Buffer, acceptsNew: boolean): LifeboatError | undefined {
    if (this.trusted().some((known) => known.key.equals(key))) return undefined;
    // A key of another type counts as changed too, or an impostor would simply offer one.
    const recorded = this.current(this.forName);
    const former = recorded.find((known) => keyTypeOf(known.key) === keyTypeOf(key)) ?? recorded[0];
    const isNamed = namesFingerprint(this.options.hostKey, fingerprintOf(key));
    if (former) return isNamed && this.options.mayBeReinstalled ? undefined : this.changedError(key, former);

    // A key that its owner once replaced is not new, though nothing has taken its place.
    const isNew = !withStanding(this.forName, 'replaced').some((old) => old.key.equals(key));
    const isWelcome = acceptsNew && isNew && this.options.hostKey === undefined;
    if (!isNamed && !isWelcome) return this.unknownError(key);
    this.newlyAccepted = key;
    return undefined;
  }

  private checkSize(key: Buffer): LifeboatError | undefined {
    const { alias, requiredRsaSize } = this.settings;
    if (!isTooShort(key, requiredRsaSize)) return undefined;
    const message = `The RSA key of ${alias} is under the ${requiredRsaSize} bits of RequiredRSASize; ask its administrator for a new one.`;
    return new LifeboatError('protocol', printable(message));
  }

  /** As with ssh, a list that cannot be read lets no key through. */
  private checkRevocationList(key: Buffer): LifeboatError | undefined {
    const file = this.settings.revokedHostKeys;
    if (file === undefined) return undefined;
    const unread = (problem: string): LifeboatError =>
      new LifeboatError('bad-ssh-config', printable(`${file}, named by RevokedHostKeys, ${problem}`));
    try {
      const keys = readRevokedKeys(file);
      if (keys !== 'binary')
        return keys.some((listed) => listed.equals(key)) ? this.revokedError(key, file) : undefined;
      const fallback = unread(
        "is a list that only OpenSSH's client reads; install that, or list the keys as text.",
      );
      return new NeedsOpenSsh(fallback, 'a key revocation list');
    } catch (error) {
      return unread(
        `cannot be read (${(error as NodeJS.ErrnoException).code}); restore it, or correct ssh_config.`,
      );
    }
  }

  private current(keys: KnownKey[]): KnownKey[] {
    const replaced = withStanding(this.forName, 'replaced');
    return withStanding(keys, 'trusted').filter(({ key }) => !replaced.some((old) => old.key.equals(key)));
  }

  private trusted(): KnownKey[] {
    const recorded = this.current(this.forName);
    return recorded.length > 0 ? recorded : this.current(this.forAnyPort);
  }

  private details(key: Buffer): { host: string; fingerprint: string; keyType: string } {
    return { host: this.settings.alias, fingerprint: fingerprintOf(key), keyType: printable(keyTypeOf(key)) };
  }

  private unknownError(key: Buffer): LifeboatError {
    const details = { ...this.details(key), name: this.name, key: key.toString('base64') };
    const { host, keyType, fingerprint } = details;
    const cause =
      this.options.hostKey === undefined
        ? `This computer has not seen ${host} before`
        : `The key of ${host} is not the one given with --host-key`;
    const message =
      `${cause}; if its administrator confirms that its ${keyType} key is ${fingerprint}, ` +
      `run the command again with --host-key ${fingerprint}`;
    return new LifeboatError('host-key-unknown', message, details);
  }

  private changedError(key: Buffer, former: KnownKey): LifeboatError {
    const details = {
      ...this.details(key),
      knownFingerprint: fingerprintOf(former.key),
      file: former.file,
      // All that it takes to replace the key.
      name: this.name,
      key: key.toString('base64'),
      knownKeys: this.current(this.forName)
        .map((known) => known.key.toString('base64'))
        .join(' '),
    };
    const message =
      `The key of ${details.host} has changed from ${details.knownFingerprint} to ${details.fingerprint}, ` +
      'so another machine may be posing as it; only if its administrator confirms the new key, ' +
      (this.options.mayBeReinstalled ? `run this again with --host-key ${details.fingerprint}, ` : '') +
      'replace it with "lifeboat trust", or ' +
      `forget the old one with: ssh-keygen -R "${this.name}" -f "${former.file}"`;
    return new LifeboatError('host-key-changed', printable(message), details);
  }

  private revokedError(key: Buffer, file: string): LifeboatError {
    const details = { ...this.details(key), file };
    const message =
      `The key of ${details.host} (${details.fingerprint}) is marked as revoked in ${file}; ` +
      'tell its administrator, since another machine may be posing as it.';
    return new LifeboatError('host-key-changed', printable(message), details);
  }
}
