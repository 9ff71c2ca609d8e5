import { z } from 'zod';
import type { Meter } from '../../meter.ts';
import { ownerNames } from '../../remote/helper/facts.ts';
import type { Pipe } from '../../remote/helper/remote.ts';
import { parseJson } from '../../remote/helper/session.ts';
import type { Accounts, Change, Outcome, Target } from '../target.ts';
import { Applier } from './apply.ts';
import { TargetRemote } from './remote.ts';

const MAX_ACCOUNTS_BYTES = 16 << 20;
const SPACE_BYTES = 8;
const accountsSchema = z.object({ users: ownerNames, groups: ownerNames });

/** A server's folder, written through writer.py. */
export class HelperTarget implements Target {
  private constructor(
    readonly remote: TargetRemote,
    private readonly meter: Meter,
  ) {}

  /** Undefined if the program did not come up. */
  static async start(pipe: Pipe, path: string, meter: Meter): Promise<HelperTarget | undefined> {
    const remote = await TargetRemote.start(pipe, path, meter);
    return remote && new HelperTarget(remote, meter);
  }

  async accounts({ users, groups }: Accounts): Promise<Accounts> {
    if (!(await this.remote.canWrite())) return { users: {}, groups: {} };
    const request = Buffer.from(JSON.stringify({ users, groups }));
    const answer = await this.remote.session.ask('accounts', request, MAX_ACCOUNTS_BYTES);
    return parseJson(accountsSchema, answer.buffer);
  }

  async freeBytes(): Promise<number | undefined> {
    if (!(await this.remote.canWrite())) return undefined;
    const { buffer } = await this.remote.session.ask('space', Buffer.alloc(0), SPACE_BYTES);
    return buffer.length === SPACE_BYTES ? buffer.readDoubleLE() : undefined;
  }

  async apply(
    changes: Iterable<Change>,
    onOutcome: (change: Change, outcome: Outcome) => void,
  ): Promise<void> {
    try {
      await new Applier(this.remote, this.meter, onOutcome).run(changes);
    } catch (error) {
      // The server is in the middle of something. On its way out it gives the folders their modes.
      await this.remote.close();
      throw error;
    }
  }
}
