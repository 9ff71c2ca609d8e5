// One job's use of a mirror's line: it counts the traffic, and follows the mirror's rules as they and the time change.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { type LineWait, WAIT_CAUSES } from '#shared/line.ts';
import type { Context } from '../context.ts';
import { limitAt, type Rules, rulesSchema, waitAt } from '../mirror/line-rules.ts';
import { findRegistration, type Registration } from '../mirror/registry.ts';
import { connect } from '../ssh/connect.ts';
import type { Connection, ConnectOptions, SshTarget } from '../ssh/connection.ts';
import { FULL_SPEED, type Pace } from '../ssh/pace/pacer.ts';
import { Usage } from './usage.ts';

const REVIEW_MS = 1000;
/** Near the budget's end, work slows until what is left outlasts the next review, but to no less than this. */
const LAST_RATE = 64 * 1024;

/** Both are absent until the mirror has been added. */
export interface LineOwner {
  name?: string;
  registration: Partial<Pick<Registration, 'id' | 'line'>>;
}

export class Line {
  private readonly usage: Usage | undefined;
  private readonly counters: (() => number)[] = [];
  private readonly connections: Connection[] = [];
  private readonly barred = new AbortController();
  private rules: Rules;
  private pace = FULL_SPEED;
  private savedBytes = 0;
  private wait: LineWait | null = null;

  private constructor(
    private readonly owner: LineOwner,
    private readonly context: Context,
  ) {
    const { id, line } = owner.registration;
    this.rules = line ?? rulesSchema.parse({});
    this.usage = id === undefined ? undefined : new Usage(context.home, id);
  }

  /** Unattended work rejects with `waiting` if it meets quiet hours or the end of the budget, at once or midway. */
  static async during<Result>(
    owner: LineOwner,
    context: Context,
    job: (line: Line) => Promise<Result>,
  ): Promise<Result> {
    const line = new Line(owner, context);
    const timer = setInterval(() => line.review(), REVIEW_MS).unref();
    try {
      line.review();
      if (line.wait) throw waiting(line.wait);
      return await job(line);
    } catch (error) {
      throw line.wait && hasCode(error, 'cancelled') && !context.signal?.aborted ? waiting(line.wait) : error;
    } finally {
      clearInterval(timer);
      line.save();
    }
  }

  /** Bytes a second that the owner allows now. */
  get limit(): number | undefined {
    return this.pace.limit ?? undefined;
  }

  /** The connection ends when the job is cancelled or has to wait, unless `options` has a signal of its own. */
  async connect(target: SshTarget, options: ConnectOptions): Promise<Connection> {
    const signal = AbortSignal.any([
      this.barred.signal,
      ...(this.context.signal ? [this.context.signal] : []),
    ]);
    const onDial = (wireBytes: () => number): void => void this.counters.push(wireBytes);
    return this.govern(await connect(target, { signal, ...options, onDial }));
  }

  /** For a connection that was made before the job. */
  adopt(connection: Connection): Connection {
    const earlier = connection.wireBytes();
    this.counters.push(() => connection.wireBytes() - earlier);
    return this.govern(connection);
  }

  private govern(connection: Connection): Connection {
    this.connections.push(connection);
    connection.setPace(this.pace);
    return connection;
  }

  /** Returns how many bytes could not be saved. */
  private save(): number {
    const moved = this.counters.reduce((sum, count) => sum + count(), 0);
    if (moved > this.savedBytes && this.usage?.add(moved - this.savedBytes, Date.now()))
      this.savedBytes = moved;
    return moved - this.savedBytes;
  }

  private review(): void {
    const [now, unsaved, rules] = [Date.now(), this.save(), this.reread()];
    const budget = this.context.unattended ? rules.budgetBytes : null;
    const used = budget === null ? 0 : unsaved + (this.usage?.inMonth(rules, now) ?? 0);
    if (this.context.unattended) this.wait ??= waitAt(rules, used, now);
    if (this.wait) this.barred.abort();
    this.pace = paceOf(rules, this.context, (budget ?? Infinity) - used, now);
    for (const connection of this.connections) connection.setPace(this.pace);
  }

  /** The rules that were last read stand while the entry cannot be, or is another mirror's. */
  private reread(): Rules {
    const { name, registration } = this.owner;
    try {
      const found = name === undefined ? undefined : findRegistration(this.context.home, name);
      if (found && found.id === registration.id) this.rules = found.line;
    } catch (error) {
      if (!(error instanceof LifeboatError)) throw error;
    }
    return this.rules;
  }
}

function paceOf(rules: Rules, { limit: asked, backOff }: Context, budgetLeft: number, now: number): Pace {
  const allowed = asked ?? limitAt(rules, now) ?? Infinity;
  const limit = Math.min(allowed, Math.max(LAST_RATE, (budgetLeft * 1000) / (2 * REVIEW_MS)));
  return {
    limit: limit === Infinity ? null : limit,
    backOff: backOff === true || (rules.backOff && asked !== Infinity),
  };
}

function waiting({ cause, until }: LineWait): LifeboatError {
  const message = `${WAIT_CAUSES[cause]}, so this waits. Nothing was lost, and it carries on afterwards.`;
  return new LifeboatError('waiting', message, { cause, until });
}
