// Carries one job over a link that drops: connects again, and gives up once nothing has moved for too long.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { formatDuration } from '#shared/format.ts';
import { CANCELLED } from '../caller.ts';
import type { Context } from '../context.ts';
import type { Meter } from '../meter.ts';
import { remembering } from '../ssh/keys/dialling.ts';

const PATIENCE_MS = 120_000;
/** Time is counted in looks, so that a sleep of this computer, however long, is one look. */
const LOOKS = 120;
/** In seconds, or shorter in step with a patience under the usual. The last is repeated. */
const BACK_OFF = [0.25, 1, 2, 4, 8, 10];
/** A server that takes the connection and fails at the same point each time would cost a scan at every try. */
const FRUITLESS_CONNECTIONS = 4;
/** More than pings come to. A long request, or a packet on its way under a low limit, is progress too. */
const TELLING_WIRE_BYTES = 32 << 10;

const NEXT_STEP = 'The copy is intact, and the next sync carries on from what was fetched.';

/** One connection's worth of the job. It calls `connected` once the server's program answers. */
export type Attempt<Result> = (context: Context, connected: () => void) => Promise<Result>;

export class Patience {
  private readonly limitMs: number;
  private readonly exhausted = new AbortController();
  /** Looks since any sign of work, and since the last sign before the link dropped. */
  private quiet = 0;
  private down = 0;
  private seen = { pulse: 0, wireBytes: 0 };
  private leftBefore = Infinity;
  private isConnected = false;
  private lastLoss: LifeboatError | undefined;

  /** With a `patienceMs` of 0 the first drop ends the job, and a stall is given the usual time. */
  constructor(
    private readonly context: Context,
    private readonly meter: Meter,
    private readonly patienceMs = PATIENCE_MS,
    private readonly nextStep = NEXT_STEP,
  ) {
    this.limitMs = patienceMs || PATIENCE_MS;
  }

  async carry<Result>(attempt: Attempt<Result>): Promise<Result> {
    const { context, meter, exhausted } = this;
    const signal = AbortSignal.any([exhausted.signal, ...(context.signal ? [context.signal] : [])]);
    const ask = context.askSecret;
    // Nobody should have to type a password again at each drop.
    const askSecret = ask && remembering((...asked) => meter.excuse(ask(...asked)));
    const timer = setInterval(() => this.look(), this.limitMs / LOOKS);
    try {
      return await this.keepTrying(attempt, { ...context, signal, askSecret });
    } catch (error) {
      const gaveUp = exhausted.signal.aborted && !context.signal?.aborted;
      throw gaveUp && hasCode(error, 'cancelled', 'connection-lost') ? exhausted.signal.reason : error;
    } finally {
      clearInterval(timer);
      meter.isReconnecting = false;
    }
  }

  private async keepTrying<Result>(attempt: Attempt<Result>, first: Context): Promise<Result> {
    const { signal } = first;
    let context = first;
    for (let tries = 0, connections = 0; ; tries++) {
      try {
        return await attempt(context, () => {
          this.isConnected = true;
          this.quiet = 0;
        });
      } catch (error) {
        if (!this.mayPass(error) || signal?.aborted) throw error;
        if (this.madeHeadway() || !this.lastLoss) [tries, connections] = [0, 0];
        else if (this.isConnected && ++connections >= FRUITLESS_CONNECTIONS) throw error;
        if (this.isConnected || !this.lastLoss) this.down = this.quiet;
        this.lastLoss = error;
        this.isConnected = false;
      }
      this.meter.isReconnecting = true;
      this.meter.begin('connecting');
      const seconds = BACK_OFF[Math.min(tries, BACK_OFF.length - 1)] ?? 0;
      await sleep(seconds * 1000 * Math.min(1, this.limitMs / PATIENCE_MS), undefined, { signal }).catch(
        () => {
          throw new LifeboatError('cancelled', CANCELLED);
        },
      );
      context = { ...first, signedIn: undefined };
    }
  }

  /** A server that was never reached is more likely a wrong address than a dropped link. */
  private mayPass(error: unknown): error is LifeboatError {
    if (this.patienceMs === 0) return false;
    return (
      hasCode(error, 'connection-lost') || (this.lastLoss !== undefined && hasCode(error, 'unreachable'))
    );
  }

  private madeHeadway(): boolean {
    const { left } = this.meter;
    if (!left) return false;
    const before = this.leftBefore;
    this.leftBefore = left.files + left.bytes;
    return this.leftBefore < before;
  }

  private look(): void {
    const { meter, seen, lastLoss } = this;
    if (meter.isExcused) return void (this.quiet = 0);
    const now = { pulse: meter.pulse, wireBytes: meter.wireBytes() };
    const moved = now.pulse !== seen.pulse || now.wireBytes - seen.wireBytes >= TELLING_WIRE_BYTES;
    if (moved) this.seen = now;
    this.quiet = moved ? 0 : this.quiet + 1;
    this.down++;
    const time = formatDuration(this.limitMs / 1000);
    if (lastLoss && !this.isConnected) {
      if (this.down >= LOOKS)
        this.giveUp(`The link dropped, and was not back within ${time}. ${lastLoss.message}`);
    } else if (this.quiet >= LOOKS) {
      this.giveUp(`The server sent nothing for ${time}; check the network, and that its disks answer.`);
    }
  }

  private giveUp(cause: string): void {
    this.exhausted.abort(new LifeboatError('connection-lost', `${cause} ${this.nextStep}`));
    // It was opened before this job, and so does not heed its signal.
    this.context.signedIn?.close();
  }
}
