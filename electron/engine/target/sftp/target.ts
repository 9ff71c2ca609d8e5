import { posix } from 'node:path';
import { hasCode } from '#shared/errors.ts';
import type { Meter } from '../../meter.ts';
import { emptyScan, type Scan, type ScanRequest } from '../../remote/remote.ts';
import { SftpClient } from '../../remote/sftp/client.ts';
import { SftpRemote } from '../../remote/sftp/remote.ts';
import { type Requests, tolerate } from '../../remote/sftp/requests.ts';
import { fromText } from '../../tree/names.ts';
import { applyChanges } from '../steps/apply.ts';
import type { Change, Outcome, Target } from '../target.ts';
import { SftpMedium } from './medium.ts';
import { SftpWriter } from './writer.ts';

/** Takes a folder that does not exist yet for an empty one. */
class TargetRemote extends SftpRemote {
  override check(): Promise<void> {
    return super.check().catch((error: unknown) => this.unlessAbsent(error));
  }

  override scan(request: ScanRequest): Promise<Scan> {
    return super.scan(request).catch(async (error: unknown) => {
      await this.unlessAbsent(error);
      return emptyScan(fromText(this.path));
    });
  }

  private async unlessAbsent(error: unknown): Promise<void> {
    if (!hasCode(error, 'source-missing')) throw error;
    if (await this.client.lstat(Buffer.from(this.path)).catch(tolerate('no-such-file'))) throw error;
  }
}

/** A tree that is written by SFTP alone: whole files, many at a time. */
export class SftpTarget implements Target {
  readonly remote: SftpRemote;
  private readonly client: SftpClient;
  private readonly writer: SftpWriter;

  /** `requests` is ready. */
  constructor(
    requests: Requests,
    private readonly path: string,
    private readonly meter: Meter,
    close: () => Promise<unknown>,
  ) {
    this.client = new SftpClient(requests);
    this.writer = new SftpWriter(requests);
    this.remote = new TargetRemote(this.client, path, meter, close);
  }

  async freeBytes(): Promise<number | undefined> {
    for (let path = this.path; ; path = posix.dirname(path)) {
      const volume = await this.writer.volume(Buffer.from(path));
      if (volume) return volume.totalBytes > 0 ? volume.freeBytes : undefined;
      if (posix.dirname(path) === path) return undefined;
    }
  }

  async apply(
    changes: Iterable<Change>,
    onOutcome: (change: Change, outcome: Outcome) => void,
  ): Promise<void> {
    const medium = new SftpMedium(this.client, this.writer, this.path, await this.writer.limits());
    await applyChanges(medium, changes, onOutcome, this.meter);
  }
}
