import type { CallInput, CallOutput } from '#shared/api.ts';
import { pageOf } from '#shared/pages.ts';
import { listSnapshots, versionsAt } from '../../engine/history/browse.ts';
import { editRows, placeOfEdit, previewEdit } from '../../engine/history/edits.ts';
import { folderRows, itemAt, searchRows } from '../../engine/history/listing.ts';
import { changesOfRun } from '../../engine/history/run-changes.ts';
import { chartRuns, listRuns } from '../../engine/history/runs.ts';
import { placeInCopy, previewVersion } from '../../engine/history/view.ts';
import { chooseSnapshot } from '../../engine/history/when.ts';
import { loadMirror } from '../../engine/mirror/mirror.ts';
import { loggedRuns } from '../../engine/store/log.ts';
import { reading } from '../../engine/store/reader.ts';
import { type BytePath, ROOT } from '../../engine/tree/names.ts';

const REMEMBERED_LISTS = 3;
const lists = new Map<string, unknown>();

/** A snapshot never changes, so the pages of a long list can all come from one reading of it. */
async function remembered<List>(question: unknown[], read: () => Promise<List>): Promise<List> {
  const key = JSON.stringify(question);
  const list = (lists.get(key) as List | undefined) ?? (await read());
  lists.delete(key);
  lists.set(key, list);
  for (const old of [...lists.keys()].slice(0, -REMEMBERED_LISTS)) lists.delete(old);
  return list;
}

/** What the reader can be asked. None takes the mirror's lock, so all work beside a sync. */
export const QUERIES = {
  listSnapshots: ({ name }: CallInput<'listSnapshots'>, home: string) => listSnapshots(home, name),
  async listFiles(input: CallInput<'listFiles'>, home: string): Promise<CallOutput<'listFiles'>> {
    const { name, snapshot, key, search, offset } = input;
    const { layout, identity } = loadMirror(home, name);
    const rows = await remembered(['files', identity.id, snapshot, key, search], () =>
      reading(layout, (catalog) => {
        const chosen = chooseSnapshot(name, catalog.snapshots(), snapshot);
        return search === ''
          ? folderRows(catalog, itemAt(catalog, chosen, key as BytePath))
          : searchRows(catalog, itemAt(catalog, chosen, ROOT), search);
      }),
    );
    return pageOf(rows, offset);
  },
  listVersions: ({ name, key }: CallInput<'listVersions'>, home: string) =>
    versionsAt(loadMirror(home, name).layout, key as BytePath),
  previewFile: ({ name, key, snapshot, against }: CallInput<'previewFile'>, home: string) =>
    previewVersion(loadMirror(home, name), key as BytePath, snapshot, against),
  listEdits: ({ name, offset }: CallInput<'listEdits'>, home: string) =>
    pageOf(editRows(loadMirror(home, name).layout), offset),
  previewEdit: ({ name, key }: CallInput<'previewEdit'>, home: string) =>
    previewEdit(loadMirror(home, name).layout, key as BytePath),
  placeOf: ({ what, name, key }: { what: 'current' | 'edit'; name: string; key: string }, home: string) =>
    (what === 'edit' ? placeOfEdit : placeInCopy)(loadMirror(home, name).layout, key as BytePath),

  listRuns: ({ name, offset }: CallInput<'listRuns'>, home: string) =>
    pageOf(listRuns(loadMirror(home, name).layout), offset),
  chartRuns: ({ name, days }: CallInput<'chartRuns'>, home: string) =>
    chartRuns(loggedRuns(loadMirror(home, name).layout), Date.now(), days),
  async listRunChanges(
    input: CallInput<'listRunChanges'>,
    home: string,
  ): Promise<CallOutput<'listRunChanges'>> {
    const { name, snapshot, only, offset } = input;
    const { layout, identity } = loadMirror(home, name);
    const { rows, widened } = await remembered(['changes', identity.id, snapshot], () =>
      changesOfRun(layout, snapshot),
    );
    return { ...pageOf(only ? rows.filter(({ change }) => change === only) : rows, offset), widened };
  },
};

export type QueryName = keyof typeof QUERIES;
export type QueryInput<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[0];
export type QueryOutput<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
