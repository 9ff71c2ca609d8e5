import type { LifeboatError } from '#shared/errors.ts';
import type { Channel, Connection } from '../connection.ts';
import { cancelled } from '../failures.ts';
import type { Pace } from '../pace/pacer.ts';
import type { ControlSocket, Field } from './control-socket.ts';
import { Gate } from './gate.ts';
import { FULL_WINDOW, LARGEST_PACKET, MESSAGE, SharedChannel } from './shared-channel.ts';
import type { Tally } from './tally.ts';

/** Every channel on one sign-in, through a master's control socket. */
export class SharedConnection implements Connection {
  readonly client = 'openssh';
  private readonly channels = new Map<number, SharedChannel>();
  private readonly gate: Gate;
  private lastId = 0;
  private ending: { failure: LifeboatError | undefined } | undefined;
  /** Pings that found no channel to go on. */
  private readonly unsent: (() => void)[] = [];

  constructor(
    private readonly socket: ControlSocket,
    private readonly tally: Tally,
    private readonly onEnd: () => void,
  ) {
    this.gate = new Gate({ bytes: () => tally.bytes, ping: (answered) => this.ping(answered) });
    socket.onMessage = (type, body) => {
      tally.addPacket(1 + body.length);
      const id = body.readUInt32BE();
      this.channels.get(id)?.receive(type, body.subarray(4));
      if (type === MESSAGE.close || type === MESSAGE.notOpened) this.channels.delete(id);
    };
  }

  get isIdle(): boolean {
    return this.channels.size === 0;
  }

  readonly exec = (command: string): Promise<Channel | undefined> => this.start('exec', command);
  readonly sftp = (): Promise<Channel | undefined> => this.start('subsystem', 'sftp');
  readonly wireBytes = (): number => this.tally.bytes;
  readonly failure = (): Error | undefined => this.ending?.failure;
  readonly close = (): void => this.end(undefined);
  readonly setPace = (pace: Pace): void => (this.ending ? undefined : this.gate.setPace(pace));

  /** A master passes on no global request but forwarding, so a ping needs an open channel. */
  ping(answered: () => void): void {
    const channel = [...this.channels.values()].find(({ isOpen }) => isOpen);
    if (!channel) return void this.unsent.push(answered);
    void channel
      .request('keepalive@openssh.com')
      .then((answer) => (answer === undefined ? this.ping(answered) : answered()));
  }

  /** The first reason wins. */
  end(failure: LifeboatError | undefined): void {
    if (this.ending) return;
    this.ending = { failure };
    this.gate.close();
    for (const channel of this.channels.values()) channel.finish();
    this.channels.clear();
    this.socket.close();
    this.onEnd();
  }

  private post(type: number, fields: Field[]): void {
    this.tally.addPacket(this.socket.send(type, fields));
  }

  private throwIfEnded(): void {
    if (this.ending) throw this.ending.failure ?? cancelled();
  }

  private async open(): Promise<SharedChannel | undefined> {
    this.throwIfEnded();
    const window = Math.min(FULL_WINDOW, this.gate.pacer?.firstWindow ?? FULL_WINDOW);
    const channel = new SharedChannel(this.gate, (type, fields) => this.post(type, fields), window);
    this.channels.set(++this.lastId, channel);
    this.post(MESSAGE.open, ['session', this.lastId, window, LARGEST_PACKET]);
    return (await channel.opened) ? channel : undefined;
  }

  private async start(request: string, argument: string): Promise<Channel | undefined> {
    // A server that allows one session at a time frees the last only after it has refused the next.
    const channel = (await this.open()) ?? (await this.open());
    const isStarted = await channel?.request(request, argument);
    this.throwIfEnded();
    if (!channel || !isStarted) return void channel?.close();
    for (const answered of this.unsent.splice(0)) this.ping(answered);
    this.gate.nudge(channel);
    return { stream: channel, finished: channel.finished, close: () => channel.resume().close() };
  }
}
