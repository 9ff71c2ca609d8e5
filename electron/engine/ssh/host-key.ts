import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { HostSettings } from './config.ts';
import type { ConnectOptions } from './connection.ts';
import { findKnownKeys, fingerprintOf, keyTypeOf, type KnownKey, rememberKey } from './known-hosts.ts';

/** Decides whether the key that a server shows is that server's. No setting in ssh_config relaxes it. */
export class HostKeyCheck {
  /** What known_hosts calls this server. */
  private readonly name: string;
  private readonly forName: KnownKey[];
  /** ssh also honours a line that leaves out the port, though a mismatch with it proves nothing. */
  private readonly forAnyPort: KnownKey[];
  private newlyAccepted: Buffer | undefined;

  constructor(
    private readonly settings: HostSettings,
    private readonly options: Pick<ConnectOptions, 'acceptedHostKeys' | 'hostKey' | 'mayBeReinstalled'>,
  ) {
    const { hostKeyAlias, hostName, port } = settings;
    const files = [...settings.knownHostsFiles, options.acceptedHostKeys];
    const hasPort = hostKeyAlias === undefined && port !== 22;
    this.name = hasPort ? `[${hostName}]:${port}` : (hostKeyAlias ?? hostName);
    this.forName = findKnownKeys(files, this.name);
    this.forAnyPort = hasPort ? findKnownKeys(files, hostName) : [];
  }

  /** A server with several keys is asked for one of these types first. */
  knownTypes(): string[] {
    return this.trusted().map(({ key }) => keyTypeOf(key));
  }

  /** Undefined if the key is to be trusted. */
  objection(key: Buffer): LifeboatError | undefined {
    const revoked = [...this.forName, ...this.forAnyPort].find(
      (known) => known.isRevoked && known.key.equals(key),
    );
    if (revoked) return this.revokedError(revoked);
    if (this.trusted().some((known) => known.key.equals(key))) return undefined;

    // A key of another type counts as changed too, or an impostor would simply offer one.
    const recorded = this.forName.filter((known) => !known.isRevoked);
    const former = recorded.find((known) => keyTypeOf(known.key) === keyTypeOf(key)) ?? recorded[0];
    const isNamed = this.options.hostKey?.trim().replace(/=+$/, '') === fingerprintOf(key);
    if (former) return isNamed && this.options.mayBeReinstalled ? undefined : this.changedError(key, former);

    if (!isNamed) return this.unknownError(key);
    this.newlyAccepted = key;
    return undefined;
  }

  /** Call once the server has proved that it holds the key. */
  remember(): LifeboatError | undefined {
    const file = this.options.acceptedHostKeys;
    try {
      if (this.newlyAccepted) rememberKey(file, this.name, this.newlyAccepted);
      return undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const message = `The server's key could not be saved in ${file} (${code}); make that folder writable.`;
      return new LifeboatError('disk-error', printable(message));
    }
  }

  private trusted(): KnownKey[] {
    const recorded = this.forName.filter((known) => !known.isRevoked);
    return recorded.length > 0 ? recorded : this.forAnyPort.filter((known) => !known.isRevoked);
  }

  private details(key: Buffer): { host: string; fingerprint: string; keyType: string } {
    return { host: this.settings.alias, fingerprint: fingerprintOf(key), keyType: printable(keyTypeOf(key)) };
  }

  private unknownError(key: Buffer): LifeboatError {
    const details = this.details(key);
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
    const details = { ...this.details(key), knownFingerprint: fingerprintOf(former.key), file: former.file };
    const message =
      `The key of ${details.host} has changed from ${details.knownFingerprint} to ${details.fingerprint}, ` +
      'so another machine may be posing as it; only if its administrator confirms the new key, ' +
      (this.options.mayBeReinstalled ? `run this again with --host-key ${details.fingerprint}, or ` : '') +
      `forget the old one with: ssh-keygen -R "${this.name}" -f "${former.file}"`;
    return new LifeboatError('host-key-changed', printable(message), details);
  }

  private revokedError({ key, file }: KnownKey): LifeboatError {
    const details = { ...this.details(key), file };
    const message =
      `The key of ${details.host} (${details.fingerprint}) is marked as revoked in ${file}; ` +
      'tell its administrator, since another machine may be posing as it.';
    return new LifeboatError('host-key-changed', printable(message), details);
  }
}
