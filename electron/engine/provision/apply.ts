// Carries out a plan: all of it, or none.
import { isDeepStrictEqual } from 'node:util';
import { LifeboatError } from '#shared/errors.ts';
import { diskPath, makeFolderAndParents } from '../disk/files.ts';
import { accepts } from '../disk/traits.ts';
import { makePrivate } from '../host/privacy.ts';
import { createFolder, folderRemover } from '../manage/add.ts';
import { inTurn, ownPartOf } from '../manage/configure.ts';
import { checkConfiguration } from '../mirror/configuration.ts';
import { findRegistration, listFolder, register, unregister } from '../mirror/registry.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { Faults } from '../policy/faults.ts';
import { type Applied, ledger } from '../policy/ledger.ts';
import { writeDocument } from '../store/document.ts';
import { layoutOf } from '../store/layout.ts';
import { lockMirror } from '../store/lock.ts';
import { isChange, type Plan, planFor, type Step, type Wish } from './plan.ts';

type Undo = (() => void)[];

const writesInFolder = ({ save }: Step): boolean =>
  save?.id !== undefined &&
  !isDeepStrictEqual(settingsSchema.parse(save.before), settingsSchema.parse(save.after));

/** Returns the mirror's id. */
function carryOut(home: string, step: Step, undo: Undo): string | undefined {
  const { name, folder, action, save } = step;
  if (!save && action !== 'drop') return step.applied?.id;
  const entry = findRegistration(home, name);
  undo.push(() => (entry ? register(home, name, entry) : unregister(home, name)));
  if (!save) return void unregister(home, name);
  const { settings, unattended } = checkConfiguration(save.after, save.after.sshConfig);
  if (writesInFolder(step)) {
    undo.push(() => writeDocument(layoutOf(folder).settings, settingsSchema.parse(save.before)));
    writeDocument(layoutOf(folder).settings, settings);
  }
  if (!save.id) undo.push(folderRemover(folder));
  const id = save.id ?? createFolder(folder, name, settings, undefined);
  register(home, name, { id, folder, source: settings.source, ...ownPartOf(save.after), ...unattended });
  return id;
}

/** The ledger goes last: after a crash, the next run takes over what this one made. */
function applyWhole({ home, policy }: Wish, { written, steps }: Plan): void {
  const faults = new Faults(written.file, written.text);
  const undo: Undo = [];
  try {
    const mirrors: Applied[] = [];
    for (const step of steps) {
      const index = policy.mirrors.findIndex(({ name }) => name === step.name);
      const id = faults.at(['mirror', index, 'folder'], () => carryOut(home, step, undo));
      faults.throwIfAny();
      if (step.applied && id) mirrors.push({ ...step.applied, id });
    }
    ledger.write(home, { ...written, mirrors });
  } catch (error) {
    for (const takeBack of undo.reverse()) accepts(takeBack);
    throw error;
  }
}

/** Returns the plan that it carried out. */
export async function applyPolicy(wish: Wish): Promise<Plan> {
  const { home } = wish;
  const first = planFor(wish);
  if (!isChange(first)) return first;
  const folders = first.steps.filter(writesInFolder).map(({ folder }) => folder);
  const locks: { release(): void }[] = [];
  try {
    for (const folder of folders) locks.push(await lockMirror(layoutOf(folder)));
    makeFolderAndParents(diskPath(home));
    makeFolderAndParents(listFolder(home));
    const done = inTurn(home, () => {
      // The app and a command may both have seen the same change.
      const plan = planFor(wish);
      if (plan.steps.some((step) => writesInFolder(step) && !folders.includes(step.folder)))
        throw new LifeboatError('busy', 'A mirror was changed meanwhile, so nothing was applied; try again.');
      if (isChange(plan)) applyWhole(wish, plan);
      return plan;
    });
    for (const { action, folder } of done.steps)
      if (action === 'add' || action === 'take-over') await makePrivate(folder);
    return done;
  } finally {
    for (const lock of locks) lock.release();
  }
}
