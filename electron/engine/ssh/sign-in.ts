import type { AnyAuthMethod, Client } from 'ssh2';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { AskSecret } from '../caller.ts';
import type { HostSettings } from './config.ts';
import { accountOf, type SignInOptions, Tried } from './keys/dialling.ts';
import { explainRefusal } from './keys/explain.ts';
import { Habit } from './keys/habit.ts';
import { allows, Identities, type Identity } from './keys/identities.ts';
import { labelOf, offer, type Offering } from './keys/offer.ts';
import { NeedsOpenSsh } from './openssh/handover.ts';
import { TypedSignIn } from './typed-sign-in.ts';

/** The private part of ssh2 that is used here. */
interface Internals {
  _protocol: {
    _handlers: { USERAUTH_FAILURE: (protocol: unknown, methods: string[], wasAccepted: boolean) => void };
  };
}

const MOST_CONNECTIONS = 12;
const OPENSSH_METHODS = { 'gssapi-with-mic': 'Kerberos', hostbased: 'host-based sign-in' };

const refused = (message: string): LifeboatError => new LifeboatError('sign-in-needed', printable(message));

/** Offers a server each key in turn, then OpenSSH's ways or what a person can type, and can say why none got in. */
export class SignIn {
  /** True while a person or an agent is being waited for, so that the server's silence means nothing. */
  isWaiting = false;
  private readonly tried: Tried;
  private readonly habit: Habit;
  private readonly identities: Identities;
  private readonly typed: TypedSignIn;
  private readonly offering: Offering;
  private readonly ending = new AbortController();
  /** What the server would still take, once it has said. */
  private serverMethods: string[] | undefined;
  private pendingKey: Identity | undefined;
  private readonly acceptedKeys: Identity[] = [];
  private refusals = 0;
  private isPartlyIn = false;
  private isAsking = false;
  private wantsFreshConnection = false;
  private handover: NeedsOpenSsh | undefined;

  constructor(
    private readonly settings: HostSettings,
    private readonly options: SignInOptions,
    hangUp: () => void,
  ) {
    const { dialling } = options;
    const tried = (this.tried = dialling?.tried[dialling.passed] ?? new Tried());
    tried.connections++;
    if (dialling) {
      dialling.tried[dialling.passed] = tried;
      dialling.unfinished = this;
    }

    this.habit = new Habit(options.acceptedHostKeys, accountOf(settings));
    this.identities = new Identities(settings, options.ownKey, this.habit.key);
    const person = settings.batchMode ? undefined : options.askSecret;
    const askSecret = person && this.asking(person);
    this.typed = new TypedSignIn(settings, askSecret, hangUp);
    const ended = this.ending.signal;
    this.offering = {
      username: settings.user,
      askSecret,
      tried,
      ended,
      waitFor: (work) => this.waitFor(work),
    };
  }

  /** Call just after `connect`. After an agent's key, ssh2 does not pass on what the server answered. */
  follow(client: Client): void {
    const handlers = (client as unknown as Internals)._protocol._handlers;
    const carryOn = handlers.USERAUTH_FAILURE;
    handlers.USERAUTH_FAILURE = (protocol, methods, wasAccepted) => {
      this.hear(methods, wasAccepted);
      carryOn(protocol, methods, wasAccepted);
    };
    client.once('close', () => this.ending.abort());
    client.once('ready', () => {
      this.hear([], true);
      const { dialling } = this.options;
      if (!dialling) return;
      // A jump host is signed in to again on the way to each fresh connection, with the same key.
      dialling.tried[dialling.passed++] = undefined;
      dialling.unfinished = undefined;
    });
  }

  /** Resolves false when nothing is left to try on this connection. */
  async next(): Promise<AnyAuthMethod | false> {
    const { tried, serverMethods, settings } = this;
    this.pendingKey = undefined;
    if (!serverMethods && this.habit.needsOpenSsh && (await this.handOver())) return false;

    const takesKeys = serverMethods?.includes('publickey') ?? true;
    const identity = takesKeys ? await this.nextIdentity() : undefined;
    // A key with no public half needs its passphrase before the server has said anything of it.
    if (!identity?.publicKey) {
      // The answer to this lists what the server wants. It is not sent before a key, to spare a round trip.
      if (!serverMethods) return { type: 'none', username: settings.user };
      if (await this.handOver()) return false;
    }
    const triesNeeded = identity ? 1 : this.typed.triesWanted(serverMethods ?? []) - 1;
    const isSpent =
      this.refusals > 0 && triesNeeded > 0 && this.refusals + triesNeeded > tried.keysPerConnection;
    if (isSpent && !this.typed.hasBegun && this.mayRedial()) {
      this.wantsFreshConnection = true;
      return false;
    }
    if (!identity) return this.typed.next(serverMethods ?? []);

    tried.keys.add(identity.id);
    const request = await offer(identity, this.offering);
    if (!request) return this.next();
    tried.labels.add(labelOf(identity));
    this.pendingKey = identity;
    return request;
  }

  refusal(): LifeboatError {
    const { settings, serverMethods = ['publickey'], identities, tried } = this;
    const obstacle = this.typed.obstacle ?? tried.obstacle;
    const cause =
      obstacle ?? explainRefusal(settings, serverMethods, identities.files, tried.labels, this.options);
    const wasBarred = settings.batchMode && this.options.askSecret;
    return (
      this.handover ??
      refused(
        wasBarred ? cause.replace('nobody is here to ask', 'BatchMode in ssh_config forbids asking') : cause,
      )
    );
  }

  /** How it got in. */
  describe(): string {
    const keys = this.acceptedKeys.map((key) =>
      key.state === 'in-agent' ? 'a key in your agent' : key.file,
    );
    const means = [...keys, ...[...this.typed.accepted].map((kind) => `a ${kind}`)];
    return printable(`as ${this.settings.user}, with ${means.join(' and ') || 'nothing asked'}`);
  }

  /** Throws, unless another connection could get further than this one did. */
  judge(failure: unknown): void {
    const { tried, handover, isAsking } = this;
    this.ending.abort();
    if (!hasCode(failure, 'sign-in-needed', 'connection-lost')) throw failure;
    if (isAsking)
      throw refused(
        `${this.settings.alias} hung up while waiting for an answer; try again when you can type it.`,
      );
    // Taken for a dropped link, this would be tried again and again with the same secret.
    if (failure.code === 'connection-lost' && this.typed.awaitsVerdict)
      throw refused(
        `${this.settings.alias} hung up without saying whether it takes your answer; sign in again.`,
      );
    if (failure.code === 'connection-lost') throw failure;

    if (handover) {
      // The handover's own words come back only where there is no `ssh`. What it passed over is then still to try.
      const passedOver = this.offering.askSecret !== undefined || !this.serverMethods;
      if (tried.lacksOpenSsh || !passedOver || !failure.message.includes(handover.message)) throw failure;
      tried.lacksOpenSsh = true;
    } else if (this.pendingKey && !this.isWaiting && this.mayRedial()) {
      // The server allows fewer tries than most, and hung up.
      tried.keysPerConnection = this.refusals === 1 ? 2 : Math.max(1, this.refusals);
    } else if (!this.wantsFreshConnection) throw failure;
  }

  wasFinishedByOpenSsh(): void {
    if (this.handover) this.habit.learnHandover();
  }

  private hear(methods: string[], wasAccepted: boolean): void {
    const { pendingKey, tried } = this;
    this.serverMethods = methods;
    this.pendingKey = undefined;
    this.typed.settle(wasAccepted);
    if (!wasAccepted) return void (pendingKey && this.refusals++);

    const isFirstChoice = tried.keys.size === 1 || this.isPartlyIn;
    if (pendingKey && !isFirstChoice) this.habit.learnKey(pendingKey.id);
    if (pendingKey) this.acceptedKeys.push(pendingKey);
    // A server that wants the password first has turned down every key until now.
    else if (this.acceptedKeys.length === 0) tried.keys.clear();
    this.isPartlyIn = true;
  }

  private async nextIdentity(): Promise<Identity | undefined> {
    const isUntried = ({ id }: Identity): boolean => !this.tried.keys.has(id);
    const { identities } = this;
    return identities.foremost().find(isUntried) ?? (await this.waitFor(identities.all())).find(isUntried);
  }

  /** Never once something has been typed, which OpenSSH would ask for again. */
  private async handOver(): Promise<boolean> {
    const { settings, serverMethods, tried } = this;
    if (tried.hasAnswered || (tried.lacksOpenSsh && (this.offering.askSecret ?? !serverMethods)))
      return false;
    const isOffered = (method: string): boolean => serverMethods?.includes(method) ?? true;
    const reason =
      (isOffered('publickey') ? await this.waitFor(this.identities.beyondReach()) : undefined) ??
      Object.entries(OPENSSH_METHODS).find(([method]) => isOffered(method) && allows(settings, method))?.[1];
    if (!reason) return false;
    const message =
      `No plain key gets ${settings.user} into ${settings.alias}, and ${reason} needs OpenSSH's client; ` +
      'install that, or have a plain key let in.';
    this.handover = new NeedsOpenSsh(refused(message), reason);
    return true;
  }

  private mayRedial(): boolean {
    return !!this.options.dialling && !this.isPartlyIn && this.tried.connections < MOST_CONNECTIONS;
  }

  private asking(person: AskSecret): AskSecret {
    return async (request) => {
      this.isAsking = true;
      const answer = await this.waitFor(person(request, this.ending.signal));
      // A question that the connection's end withdrew is still what it ended on.
      this.isAsking = this.ending.signal.aborted;
      this.tried.hasAnswered ||= answer !== undefined;
      return answer;
    };
  }

  private async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    const wasWaiting = this.isWaiting;
    this.isWaiting = true;
    try {
      return await work;
    } finally {
      this.isWaiting = wasWaiting;
    }
  }
}
