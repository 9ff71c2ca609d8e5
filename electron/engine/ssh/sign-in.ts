import path from 'node:path';
import type { AnyAuthMethod, ParsedKey } from 'ssh2';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { agentSigners, type Signer, SingleKeyAgent } from './agent.ts';
import { userSshFolder } from './config-file.ts';
import type { HostSettings } from './config.ts';
import type { ConnectOptions } from './connection.ts';
import { type KeyFile, readKeyFile } from './key-file.ts';
import { TypedSignIn } from './typed-sign-in.ts';

type LockedFile = KeyFile & { state: 'locked' };

const DEFAULT_KEY_NAMES = ['id_ed25519', 'id_ecdsa', 'id_rsa'];
const PASSPHRASE_TRIES = 3;

const isSameKey = (one: ParsedKey, other: ParsedKey | undefined): boolean =>
  other !== undefined && one.getPublicSSH().equals(other.getPublicSSH());

/** Offers a server each key in turn, then what a person can type, and can say why none got in. */
export class SignIn {
  /** True while a person or an agent is being waited for, so that the server's silence means nothing. */
  isWaiting = false;
  private readonly files: KeyFile[];
  private readonly typed: TypedSignIn;
  private attempts = this.listAttempts();
  private readonly offered: string[] = [];
  private serverMethods: string[] = ['publickey'];
  /** Why a key that might have got in was not used. */
  private obstacle: string | undefined;

  constructor(
    private readonly settings: HostSettings,
    private readonly askSecret: ConnectOptions['askSecret'],
    hangUp: () => void,
  ) {
    this.typed = new TypedSignIn(settings, askSecret && ((asked) => this.waitFor(askSecret(asked))), hangUp);
    const defaults = DEFAULT_KEY_NAMES.map((name) => path.join(userSshFolder(), name));
    this.files = (settings.identityFiles ?? defaults).map(readKeyFile);
  }

  /**
   * `serverMethods` is what the server would still take, where it has said, and `wasAccepted` that the last attempt
   * was good but not enough. Resolves false when nothing is left.
   */
  async next(serverMethods: string[] | null, wasAccepted: boolean): Promise<AnyAuthMethod | false> {
    if (serverMethods) this.serverMethods = serverMethods;
    // A server that wants the password first has turned down every key until now.
    if (this.typed.settle(wasAccepted)) this.attempts = this.listAttempts();
    const key = this.serverMethods.includes('publickey') ? (await this.attempts.next()).value : undefined;
    return key ?? this.typed.next(this.serverMethods);
  }

  refusal(): LifeboatError {
    return new LifeboatError(
      'sign-in-needed',
      printable(this.typed.obstacle ?? this.obstacle ?? this.explainRefusal()),
    );
  }

  private async *listAttempts(): AsyncGenerator<AnyAuthMethod, undefined> {
    const { user: username, identitiesOnly, identityFiles } = this.settings;
    const open = this.files.filter((file) => file.state === 'open');
    // A server allows few tries, so keys that ssh_config names go before whatever else an agent holds.
    if (identityFiles) yield* this.offerOpen(open);

    const inAgent = await this.waitFor(agentSigners(this.settings.agent));
    const fileOf = (signer: Signer): KeyFile | undefined =>
      this.files.find((file) => isSameKey(signer.publicKey, file.publicKey));
    const named = inAgent.filter((signer) => fileOf(signer) && fileOf(signer)?.state !== 'open');
    const unnamed = identitiesOnly ? [] : inAgent.filter((signer) => !fileOf(signer));
    const isInAgent = (file: KeyFile): boolean => inAgent.some((signer) => fileOf(signer) === file);

    yield* this.offerFromAgent(named);
    if (!identityFiles) yield* this.offerOpen(open.filter(isInAgent));
    yield* this.offerFromAgent(unnamed);
    if (!identityFiles) yield* this.offerOpen(open.filter((file) => !isInAgent(file)));
    for (const file of this.files) {
      if (file.state === 'locked' && !isInAgent(file)) yield* this.offerLocked(file);
    }
    // Last, not first, to spare a round trip. Its answer lists what the server wants instead.
    yield { type: 'none', username };
  }

  private *offerOpen(files: { file: string; privateKey: ParsedKey }[]): Generator<AnyAuthMethod> {
    for (const { file, privateKey } of files) {
      this.offered.push(file);
      yield { type: 'publickey', username: this.settings.user, key: privateKey };
    }
  }

  private *offerFromAgent(signers: Signer[]): Generator<AnyAuthMethod> {
    for (const signer of signers) {
      yield this.offerSigner('the keys in your agent', signer.publicKey, async (data, options) => {
        const signature = await signer.sign(data, options);
        if (!signature)
          this.obstacle = 'Your SSH agent would not sign with its key; unlock it and try again.';
        return signature;
      });
    }
  }

  /** The passphrase is asked only for a key that the server wants, where the public half is there to show it. */
  private async *offerLocked(locked: LockedFile): AsyncGenerator<AnyAuthMethod> {
    if (locked.publicKey) {
      yield this.offerSigner(locked.file, locked.publicKey, async (data, { hash }) =>
        (await this.unlock(locked))?.sign(data, hash),
      );
      return;
    }
    const privateKey = await this.waitFor(this.unlock(locked));
    if (privateKey) yield* this.offerOpen([{ file: locked.file, privateKey }]);
  }

  private offerSigner(label: string, publicKey: ParsedKey, sign: Signer['sign']): AnyAuthMethod {
    this.offered.push(label);
    const agent = new SingleKeyAgent({
      publicKey,
      sign: (data, options) => this.waitFor(sign(data, options)),
    });
    return { type: 'agent', username: this.settings.user, agent };
  }

  private async unlock({ file, unlock }: LockedFile): Promise<ParsedKey | undefined> {
    const remedy = `load it into your agent with: ssh-add "${file}"`;
    this.obstacle = `The key ${file} needs its passphrase, and nobody is here to ask; ${remedy}`;
    for (let tries = 0; this.askSecret && tries < PASSPHRASE_TRIES; tries++) {
      const prompt = `Passphrase for ${printable(file)}`;
      this.obstacle = `The key ${file} was not unlocked; try again with its passphrase, or ${remedy}`;
      const passphrase = await this.askSecret({
        kind: 'passphrase',
        subject: file,
        prompt,
        retry: tries > 0,
      });
      if (passphrase === undefined) break;
      const key = unlock(passphrase);
      if (!key) continue;
      this.obstacle = undefined;
      return key;
    }
    return undefined;
  }

  private async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    this.isWaiting = true;
    try {
      return await work;
    } finally {
      this.isWaiting = false;
    }
  }

  private explainRefusal(): string {
    const { alias, user, identityFiles } = this.settings;
    if (!this.serverMethods.includes('publickey')) {
      return (
        `${alias} asks for a kind of sign-in that Lifeboat cannot give (${this.serverMethods.join(', ')}); ` +
        `ask its administrator to let ${user} in by key or password.`
      );
    }
    const unusable = this.files.find((file) => file.state === 'unusable');
    if (unusable && (identityFiles || this.offered.length === 0))
      return `${unusable.file} ${unusable.problem}`;
    if (this.offered.length > 0) {
      return (
        `${alias} refused ${[...new Set(this.offered)].join(' and ')} for the account ${user}; check the account's ` +
        'name, name the right key with IdentityFile in ssh_config, or install yours there with ssh-copy-id.'
      );
    }
    return identityFiles?.length
      ? `No key for ${alias} was found at ${identityFiles.join(' or ')}; correct IdentityFile in ssh_config.`
      : `No key for ${alias} was found in ${userSshFolder()} or an agent; ` +
          'make one with ssh-keygen and install it there with ssh-copy-id.';
  }
}
