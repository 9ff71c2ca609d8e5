import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Practice } from '#shared/api.ts';
import type { Drill, Rehearsals } from '#shared/api/mirror.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Context } from '../engine/context.ts';
import { mirrorStatuses } from '../engine/status/status.ts';
import { damageOneFile, Disasters } from '../practice/disasters.ts';
import { isPracticeMirror, practiceMirrorFolder, studioFolder } from '../practice/places.ts';
import type { Studio } from '../practice/studio.ts';
import { runInWorker } from './jobs/run-in-worker.ts';

const NAME = 'practice';
/** Stands in for the usual two days while the studio is offline. */
const DRILL_STALE_SECONDS = 10;

/** The practice studio and its mirror, both kept under the per-user home. The studio starts when first needed. */
export class PracticeRun {
  private readonly mirrorFolder: string;
  private readonly disasters: Disasters;
  private damage: Rehearsals['damage'] = null;
  private studio: Promise<Studio> | undefined;
  private workday: Practice['workday'] = null;

  constructor(private readonly home: string) {
    this.mirrorFolder = practiceMirrorFolder(home);
    this.disasters = new Disasters(studioFolder(home));
  }

  owns({ folder }: MirrorStatus): boolean {
    return isPracticeMirror(this.home, folder);
  }

  describe(mirrors: MirrorStatus[]): Practice | null {
    const mirror = mirrors.find((status) => this.owns(status));
    if (!mirror) return null;
    const { wipedAt, badRestore, offline } = this.disasters;
    return {
      mirror: mirror.name,
      workday: this.workday,
      rehearsals: { wipedAt, badRestore, offline, damage: this.damage },
    };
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

  async openStudio(): Promise<Studio> {
    this.studio ??= import('../practice/studio.ts')
      .then(({ openStudio }) => openStudio(studioFolder(this.home)))
      .catch((error: unknown) => {
        this.studio = undefined;
        throw error;
      });
    const studio = await this.studio;
    studio.announce();
    return studio;
  }

  async workADay(): Promise<void> {
    const done = await (await this.openStudio()).workADay();
    this.workday = { ...done, at: new Date().toISOString() };
  }

  async rehearse(drill: Drill, context: Context): Promise<void> {
    const status = mirrorStatuses(this.home).find((each) => this.owns(each));
    if (!status)
      throw new LifeboatError('not-found', 'There is no practice mirror; start the practice first.');
    const { disasters } = this;
    await this.openStudio();
    const setStaleLimit = (seconds: number): Promise<null> =>
      runInWorker('setStaleLimit', { name: status.name, seconds }, context);
    switch (drill) {
      case 'wipe':
        return disasters.wipe();
      case 'put-back':
        return disasters.putBack();
      case 'bad-restore':
        return disasters.restoreBadly();
      case 'week-of-work':
        return disasters.workAWeek();
      case 'damage':
        this.damage = {
          path: damageOneFile(join(this.mirrorFolder, 'current')),
          at: new Date().toISOString(),
        };
        return;
      case 'go-offline':
        disasters.goOffline(status.staleAfterSeconds);
        try {
          await setStaleLimit(DRILL_STALE_SECONDS);
        } catch (error) {
          disasters.comeOnline();
          throw error;
        }
        return;
      case 'come-online':
        await setStaleLimit(disasters.usualStaleLimit ?? status.staleAfterSeconds);
        return disasters.comeOnline();
    }
  }

  async close(): Promise<void> {
    await (await this.studio)?.close();
  }
}
