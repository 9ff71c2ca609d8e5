import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Practice } from '#shared/api.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Context } from '../engine/context.ts';
import { mirrorStatuses } from '../engine/mirror/status.ts';
import type { Studio } from '../practice/studio.ts';
import { runInWorker } from './jobs/run-in-worker.ts';

const NAME = 'practice';

/** The practice studio and its mirror, both kept under the per-user home. The studio starts when first needed. */
export class PracticeRun {
  private readonly mirrorFolder: string;
  private studio: Promise<Studio> | undefined;
  private workday: Practice['workday'] = null;

  constructor(private readonly home: string) {
    this.mirrorFolder = join(home, 'practice', 'mirror');
  }

  /** The practice mirror is known by its folder: a real mirror may have any name. */
  owns({ folder }: MirrorStatus): boolean {
    return (
      folder === this.mirrorFolder ||
      (existsSync(this.mirrorFolder) && folder === realpathSync(this.mirrorFolder))
    );
  }

  describe(mirrors: MirrorStatus[]): Practice | null {
    const mirror = mirrors.find((status) => this.owns(status));
    return mirror ? { mirror: mirror.name, workday: this.workday } : null;
  }

  /** Returns the practice mirror, adding it if need be. */
  async mirror(context: Context): Promise<MirrorStatus> {
    const { source, sshConfig } = await this.openStudio();
    const mirrors = mirrorStatuses(this.home);
    const existing = mirrors.find((status) => this.owns(status));
    if (existing) return existing;

    const folder = this.mirrorFolder;
    if (existsSync(join(folder, '.lifeboat'))) return runInWorker('open', { folder, sshConfig }, context);
    let name = NAME;
    for (let number = 2; mirrors.some((status) => status.name === name); number++) name = `${NAME}-${number}`;
    return runInWorker('add', { name, source, folder, sshConfig }, context);
  }

  openStudio(): Promise<Studio> {
    this.studio ??= import('../practice/studio.ts')
      .then(({ openStudio }) => openStudio(join(this.home, 'practice', 'studio')))
      .catch((error: unknown) => {
        this.studio = undefined;
        throw error;
      });
    return this.studio;
  }

  async workADay(): Promise<void> {
    const done = await (await this.openStudio()).workADay();
    this.workday = { ...done, at: new Date().toISOString() };
  }

  async close(): Promise<void> {
    await (await this.studio)?.close();
  }
}
