import fs from 'node:fs';
import type { Socket } from 'node:net';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { ConnectOptions } from '../connection.ts';
import { cancelled, timedOut } from '../failures.ts';
import { DEFAULT_CONNECT_SECONDS, watchSilence } from '../silence.ts';
import { ifKnown, optionsFor, type Overrides, quotePath } from './arguments.ts';
import { Bridge } from './bridge.ts';
import { explainEnd, jumpFailed } from './explain.ts';
import type { Host } from './host.ts';
import { type SshProcess, startSsh } from './process.ts';
import { Prompts } from './prompts.ts';
import { Transcript } from './transcript.ts';

export interface RunOptions extends ConnectOptions {
  /** Do without ControlMaster and shell scripts, as on Windows. */
  isPortable: boolean;
  /** Is told of each process as it starts. */
  onRun(run: Run): void;
}

/** What an ssh process is for. */
export interface Role {
  flags: string[];
  command?: string;
  overrides?: Overrides;
  isMaster?: boolean;
  /** Lines of known_hosts that stand in for every file's. */
  onlyHostKeys?: string;
}

/** One ssh process, from its start to the reason for its end. It owns the process of the jump host before it. */
export class Run {
  readonly ssh: SshProcess;
  readonly log: Transcript;
  readonly bridge: Bridge;
  private readonly prompts: Prompts;
  private readonly canAsk: boolean;
  private reason: LifeboatError | undefined;
  private readonly cancel = (): void => this.stop(cancelled());

  constructor(
    readonly host: Host,
    role: Role,
    private readonly options: RunOptions,
    private readonly jump: Run | undefined,
  ) {
    const { settings } = host;
    const askSecret = settings.batchMode ? undefined : options.askSecret;
    this.canAsk = askSecret !== undefined;
    this.prompts = new Prompts(settings, askSecret, () =>
      this.stop(new LifeboatError('sign-in-needed', printable(this.prompts.obstacle ?? ''))),
    );
    this.bridge = new Bridge(options.isPortable, {
      answer: (prompt, withdrawn) => this.prompts.answer(prompt, this.log.hasAgreed, withdrawn),
      relay: (socket) => this.relay(socket),
    });
    const command = role.command === undefined ? [] : [role.command];
    const args = [...role.flags, ...optionsFor(host, options, this.overridesFor(role)), ...host.destination];
    this.ssh = startSsh([...args, ...command], this.bridge);
    this.log = new Transcript(this.ssh.log);
    options.onRun(this);
    options.signal?.addEventListener('abort', this.cancel);
    if (options.signal?.aborted) this.cancel();

    // ssh's own ConnectTimeout would run on while a person answers an ssh inside ProxyCommand.
    let excuses = 0;
    const watch = watchSilence(
      () => this.log.length + (this.prompts.waiting > 0 ? ++excuses : excuses),
      (settings.connectTimeoutSeconds ?? DEFAULT_CONNECT_SECONDS) * 1000,
      () => this.stop(this.log.says(/banner line 0/) ? undefined : timedOut(settings)),
    );
    void this.log.until(() => this.log.stage !== 'dialling').then(() => watch.stop());
    this.followAcceptances();
  }

  /** Why it ended, when it should not have. */
  failure(): LifeboatError {
    const { jump, host, log } = this;
    const cause = jump?.log.last(/(?:^channel \d+: open|^Stdio forwarding request) failed: (.*)/);
    if (!this.reason && jump && cause) return jumpFailed(jump.host.settings, host.settings, cause);
    return (
      this.reason ??
      explainEnd(host.settings, log, {
        obstacle: this.prompts.obstacle,
        canAsk: this.canAsk,
        ownKey: this.options.ownKey,
      })
    );
  }

  /** Every run must be stopped, even one that has ended by itself. */
  stop(reason?: LifeboatError): void {
    this.reason ??= reason;
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.ssh.stop();
    this.bridge.close();
    this.jump?.stop();
  }

  /** A secret got through if the server behind a proxy answers, or a sign-in of several steps goes on. */
  private followAcceptances(): void {
    const { log } = this;
    const count = (): number => Number(log.hasAgreed) + log.all(/with partial success/).length;
    const before = count();
    void log
      .until(() => log.stage === 'signed-in' || count() > before)
      .then((isAccepted) => {
        if (!isAccepted || log.stage === 'signed-in') return;
        this.prompts.noteAccepted();
        this.followAcceptances();
      });
  }

  private overridesFor({ overrides, isMaster, onlyHostKeys }: Role): Overrides {
    const { bridge } = this;
    if (onlyHostKeys !== undefined) fs.writeFileSync(bridge.at('known_hosts'), onlyHostKeys);
    return {
      ...(this.jump && { ProxyCommand: bridge.proxyCommand, ProxyUseFdpass: 'no' }),
      ...(isMaster && { ControlMaster: 'yes', ControlPath: bridge.at('master') }),
      ...(onlyHostKeys !== undefined && {
        UserKnownHostsFile: quotePath(bridge.at('known_hosts')),
        GlobalKnownHostsFile: 'none',
        VerifyHostKeyDNS: 'no',
        ...ifKnown(this.host, { KnownHostsCommand: 'none' }),
      }),
      ...overrides,
    };
  }

  private relay(socket: Socket): void {
    const { jump } = this;
    if (!jump) return void socket.destroy();
    socket.pipe(jump.ssh.input);
    jump.ssh.output.pipe(socket, { end: false });
    // Its log says why it ended, and must have been read before the next ssh is let fail.
    void jump.log.ended().then(() => socket.end());
  }
}
