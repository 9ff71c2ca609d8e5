import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../../../engine/context.ts';
import { addMirror, checkSeededPlace, type NewMirror } from '../../../engine/manage/add.ts';
import { type Destination, Visit } from '../../../engine/setup/visit.ts';
import { syncMirror } from '../../../engine/sync/sync.ts';
import { summarise } from '../summary.ts';

/** These tasks share one thread, and this lives as long as it does. */
let current: Visit | undefined;

function visit(): Visit {
  if (current) return current;
  throw new LifeboatError('connection-lost', 'Lifeboat is not signed in to the server; connect again.');
}

export const SETUP_TASKS = {
  async beginVisit(destination: Destination, context: Context) {
    current = await Visit.begin(destination, context);
    return null;
  },
  visitNeedsKey: (): boolean => visit().needsKey,
  setUpKeyOnVisit: (_nothing: undefined, context: Context) => visit().setUpKey(context),
  browseServer: ({ path }: { path: string }, context: Context) => visit().browse(path, context),
  scanSource: ({ path }: { path: string }, context: Context) => visit().choose(path, context),
  outlineSource: ({ excludes, opened }: { excludes: string[]; opened: string[] }) =>
    visit().outline(excludes, opened),
  checkPlace: checkSeededPlace,
  measureLink: ({ excludes }: { excludes: string[] }) => visit().measure(excludes),
  async addVisited(wanted: Omit<NewMirror, 'source'>, context: Context) {
    const { sshConfig, transport } = visit().destination;
    const source = visit().source();
    return addMirror({ ...wanted, source, sshConfig, transport }, await visit().lend(context));
  },
  syncVisited: async ({ name }: { name: string }, context: Context) =>
    summarise(await syncMirror(name, {}, await visit().lend(context))),
};
