import type { Meter } from '../../meter.ts';
import { HelperRemote, type Pipe, startSession } from '../../remote/helper/remote.ts';
import { onServer } from '../../remote/helper/session.ts';
import { emptyScan, type Scan, type ScanRequest } from '../../remote/remote.ts';
import { targetUnwritable } from '../../remote/write-failures.ts';
import { fromText } from '../../tree/names.ts';
import { WRITER } from './program.ts';

/** A tree whose helper was sent with writer.py, and whose root need not exist yet. */
export class TargetRemote extends HelperRemote {
  /** Whether a change has been sent, which makes the root. */
  hasRoot = false;

  /** Undefined if the program did not come up. */
  static override async start(pipe: Pipe, path: string, meter: Meter): Promise<TargetRemote | undefined> {
    const session = await startSession(pipe, WRITER, path, meter);
    return session && new TargetRemote(session, path, meter, pipe.close);
  }

  /** A forced command may have run helper.py by itself, whose answer to `open` is empty. */
  async canWrite(): Promise<boolean> {
    return (await this.opened).buffer.length > 0;
  }

  async expectWriting(): Promise<void> {
    if (!(await this.canWrite()))
      throw targetUnwritable(onServer(this.path), "it allows this account only Lifeboat's read-only helper");
  }

  override async scan(request: ScanRequest): Promise<Scan> {
    const isMissing = (await this.opened).buffer[0] === 0 && !this.hasRoot;
    return isMissing ? emptyScan(fromText(this.path)) : super.scan(request);
  }
}
