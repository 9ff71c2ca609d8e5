import fs from 'node:fs';
import type { ParsedKey } from 'ssh2';
import type { HostSettings } from '../config.ts';
import { foreignKind, type KeyFile, readKeyFile } from '../key-file.ts';
import { fingerprintOf, keyTypeOf } from '../known-hosts.ts';
import { agentsAt, listAgent } from './agent-protocol.ts';
import { isTooShort } from './fields.ts';
import { certificatePaths, keyPaths } from './key-paths.ts';
import { parseKey } from './parse.ts';

/** A key that can be offered. `id` is its fingerprint, or its file where that is hidden by a passphrase. */
export type Identity = { id: string } & (
  (KeyFile & { state: 'open' | 'locked' }) | { state: 'in-agent'; publicKey: ParsedKey; agent: string }
);

const idOf = (key: ParsedKey): string => fingerprintOf(key.getPublicSSH());

/** Whether ssh_config lets `method` be tried. */
export function allows(settings: HostSettings, method: string): boolean {
  const switches: Record<string, boolean> = {
    publickey: settings.pubkeyAuthentication,
    password: settings.passwordAuthentication,
    'keyboard-interactive': settings.kbdInteractiveAuthentication,
    'gssapi-with-mic': settings.gssapiAuthentication,
    hostbased: settings.hostbasedAuthentication,
  };
  return (switches[method] ?? false) && (settings.preferredAuthentications?.includes(method) ?? true);
}

function readFor({ requiredRsaSize, useKeychain }: HostSettings, file: string): KeyFile {
  const read = readKeyFile(file);
  const { publicKey } = read;
  if (publicKey && isTooShort(publicKey.getPublicSSH(), requiredRsaSize)) {
    const problem = `is under the ${requiredRsaSize} bits of RequiredRSASize; make a new key with ssh-keygen.`;
    return { file, publicKey, state: 'unusable', problem };
  }
  return read.state === 'locked' && useKeychain
    ? { file, publicKey, state: 'foreign', kind: 'a passphrase in the keychain' }
    : read;
}

function inFiles(files: KeyFile[], state: 'open' | 'locked'): Identity[] {
  return files.flatMap((file) =>
    file.state === state ? [{ ...file, id: file.publicKey ? idOf(file.publicKey) : file.file }] : [],
  );
}

/** The keys that this user has for one host, the likeliest first. */
export class Identities {
  readonly files: KeyFile[];
  private readonly own: KeyFile[];
  private held: { agent: string; blob: Buffer }[] | undefined;

  constructor(
    private readonly settings: HostSettings,
    ownKey: string | undefined,
    /** The key that got in after others had not. */
    private readonly favourite: string | undefined,
  ) {
    this.files = allows(settings, 'publickey')
      ? keyPaths(settings).map((file) => readFor(settings, file))
      : [];
    this.own = ownKey === undefined ? [] : [readKeyFile(ownKey)];
  }

  /** Those that go first whatever an agent holds, so that most syncs never ask one. */
  foremost(): Identity[] {
    const named = this.settings.identityFiles ? inFiles(this.files, 'open') : [];
    return this.favourite === undefined ? named : named.filter(({ id }) => id === this.favourite);
  }

  async all(): Promise<Identity[]> {
    const { identityFiles, identitiesOnly } = this.settings;
    const inAgent = (await this.askAgents()).flatMap(({ agent, blob }): Identity[] => {
      const publicKey = isTooShort(blob, this.settings.requiredRsaSize) ? undefined : parseKey(blob);
      return publicKey ? [{ id: idOf(publicKey), state: 'in-agent', publicKey, agent }] : [];
    });
    const filed = new Set(this.files.map(({ publicKey }) => publicKey && idOf(publicKey)));
    const [open, locked] = [inFiles(this.files, 'open'), inFiles(this.files, 'locked')];
    const own = inFiles(this.own, 'open');
    const named = inAgent.filter(({ id }) => filed.has(id)).map((held) => open.find(sameAs(held)) ?? held);
    const ordered = [
      ...(identityFiles ? open : []),
      ...named,
      ...own,
      ...open,
      ...(identitiesOnly ? [] : inAgent),
      ...locked,
    ].filter((identity, index, list) => list.findIndex(sameAs(identity)) === index);
    const favourite = ordered.find(({ id }) => id === this.favourite);
    // A key that was set up since must get its turn before anybody is asked for a passphrase.
    const first = favourite ? [...(favourite.state === 'locked' ? own : []), favourite] : [];
    return [...new Set([...first, ...ordered.filter(({ publicKey }) => publicKey), ...ordered])];
  }

  /** What this user has that only OpenSSH can offer, if anything. */
  async beyondReach(): Promise<string | undefined> {
    if (!allows(this.settings, 'publickey')) return undefined;
    if (certificatePaths(this.settings).some((file) => fs.existsSync(file))) return 'a user certificate';
    const kinds = [
      ...this.files.map((file) => (file.state === 'foreign' ? file.kind : undefined)),
      ...(await this.askAgents())
        .filter(({ blob }) => !this.settings.identitiesOnly || this.isNamed(blob))
        .map(({ blob }) => foreignKind(keyTypeOf(blob))),
    ];
    return kinds.find(Boolean);
  }

  /** A certificate holds the numbers of its key, which follow the key's type. */
  private isNamed(certificate: Buffer): boolean {
    return this.files.some(
      ({ publicKey }) =>
        publicKey && certificate.includes(publicKey.getPublicSSH().subarray(4 + publicKey.type.length)),
    );
  }

  private async askAgents(): Promise<{ agent: string; blob: Buffer }[]> {
    const agents = allows(this.settings, 'publickey') ? agentsAt(this.settings.agent) : [];
    const list = async (agent: string): Promise<{ agent: string; blob: Buffer }[]> =>
      (await listAgent(agent)).map((blob) => ({ agent, blob }));
    return (this.held ??= (await Promise.all(agents.map(list))).flat());
  }
}

function sameAs(identity: Identity): (other: Identity) => boolean {
  return ({ id }) => id === identity.id;
}
