import type { CallInput } from '#shared/api.ts';
import type { ActivityOutputs } from '#shared/api/activity.ts';
import type { BroughtBack, FilesOutputs } from '#shared/api/files.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { Progress } from '#shared/progress.ts';
import { type BytePath, display } from '../../engine/tree/names.ts';
import type { Handlers } from '../dispatch.ts';
import { reveal } from '../file-manager.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { Reader } from '../reader/reader.ts';
import type { Recoveries } from '../recoveries.ts';
import { typedPath } from '../typed-path.ts';

const REMEMBERED_PLACES = 20;

/** The calls of the Files and Activity screens, which share one reader. */
export function filesHandlers(
  home: string,
  jobs: Jobs,
  recoveries: Recoveries,
  reader: Reader,
): Pick<Handlers, keyof FilesOutputs | keyof ActivityOutputs> {
  const progress = new Map<string, Progress>();
  const places = new Map<string, BytePath>();

  async function bringBack(
    task: 'restorePath' | 'takeCopy',
    input: CallInput<'restorePath'>,
  ): Promise<BroughtBack> {
    const { jobId } = input;
    const order = { ...input, target: typedPath(input.target, 'folder-unusable') };
    const { place, ...outcome } = await jobs
      .run(
        jobId,
        (context) => runInWorker(task, order, context),
        (latest) => progress.set(jobId, latest),
      )
      .finally(() => progress.delete(jobId));
    // Where something else was in the way, the path may lead through a link or a file.
    if (outcome.restored + outcome.present > 0 || outcome.failed.count + outcome.differing.count === 0)
      places.set(jobId, place);
    for (const old of [...places.keys()].slice(0, -REMEMBERED_PLACES)) places.delete(old);
    return outcome;
  }

  async function placeOf(input: CallInput<'showInFolder'>): Promise<BytePath | undefined> {
    if (input.what === 'restored') return places.get(input.jobId);
    return input.what === 'report' ? recoveries.reportOf(input.name) : reader.ask('placeOf', input);
  }

  return {
    listSnapshots: (input) => reader.ask('listSnapshots', input),
    listFiles: (input) => reader.ask('listFiles', input),
    listVersions: (input) => reader.ask('listVersions', input),
    previewFile: (input) => reader.ask('previewFile', input),
    listEdits: (input) => reader.ask('listEdits', input),
    previewEdit: (input) => reader.ask('previewEdit', input),
    listRuns: (input) => reader.ask('listRuns', input),
    chartRuns: (input) => reader.ask('chartRuns', input),
    listRunChanges: (input) => reader.ask('listRunChanges', input),
    restorePath: (input) => bringBack('restorePath', input),
    takeCopy: (input) => bringBack('takeCopy', input),
    restoreProgress: ({ jobId }) => progress.get(jobId) ?? null,
    discardEdits: (input) => jobs.runTask('discardEdits', input),
    setPinned: (input) => jobs.runTask('setPinned', input),
    async showInFolder(input) {
      const place = await placeOf(input);
      if (!place)
        throw new LifeboatError(
          'not-found',
          'Lifeboat has no record of that; look in the folder that you chose.',
        );
      return { path: display(place), shown: await reveal(place) };
    },
  };
}
