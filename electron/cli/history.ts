import { type Command, Option } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import type { PathVersion, SnapshotInfo } from '#shared/reports.ts';
import type { ReplacedInfo } from '#shared/restore.ts';
import { describeSaved } from '#shared/restore-wording.ts';
import { listReplacedRuns } from '../engine/history/browse.ts';
import { listChanges, listSnapshots, listVersions } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { describeChanges, localTime } from './wording.ts';

const ID_WIDTH = 6;

function describeSnapshot({
  id,
  takenAt,
  partial,
  files,
  bytes,
  changes,
  pins,
  pinnedBytes,
}: SnapshotInfo): string[] {
  const size = `${plural(files, 'file')}, ${formatBytes(bytes)}`;
  return [
    `${id.padEnd(ID_WIDTH)}${localTime(takenAt)}  ${size}  ${describeChanges(changes) || 'no file changed'}${partial ? '  (partial)' : ''}`,
    ...pins.map(({ reason, until }) => {
      const term = until ? ` until ${localTime(until).slice(0, 10)}` : '';
      return `${''.padEnd(ID_WIDTH)}pinned${term}, keeping ${formatBytes(pinnedBytes ?? 0)}: ${reason}`;
    }),
  ];
}

function describeVersion({ snapshot, takenAt, kind, size, modifiedAt }: PathVersion): string {
  const parts = [kind, size !== null && formatBytes(size), modifiedAt && `modified ${localTime(modifiedAt)}`];
  return `${snapshot.padEnd(ID_WIDTH)}${localTime(takenAt)}  ${parts.filter(Boolean).join(', ')}`;
}

function describeReplaced(replaced: ReplacedInfo[]): string[] {
  if (replaced.length === 0) return [];
  return [
    'Saved before they were replaced; restore one with --at, or delete it with prune --free-replaced:',
    ...replaced.map(
      (run) =>
        `${run.id.padEnd(ID_WIDTH)}${localTime(run.takenAt)}  ${describeSaved(run)}  by a ${run.by} on ${run.target}`,
    ),
  ];
}

export function registerHistory(program: Command): void {
  command(program, 'history', 'list the snapshots, what one changed, or the versions of a path')
    .argument('<name>', 'the mirror')
    .option('--path <path>', 'list the versions of this path')
    .addOption(new Option('--at <snapshot|time>', 'list what this snapshot changed').conflicts('path'))
    .action((name: string, options: CommonOptions & { path?: string; at?: string }) =>
      run(options, async ({ home }) => {
        const snapshots = await listSnapshots(home, name);
        const replaced = listReplacedRuns(home, name);
        if (options.path !== undefined) {
          const versions = await listVersions(home, name, options.path);
          return { json: { snapshots, replaced, versions }, lines: versions.map(describeVersion) };
        }
        if (options.at !== undefined) {
          const changes = await listChanges(home, name, options.at);
          return {
            json: { snapshots, replaced, changes },
            lines:
              changes.length > 0
                ? changes.map(({ change, path }) => `${change.padEnd(8)} ${path}`)
                : ['That snapshot changed only folders.'],
          };
        }
        return {
          json: { snapshots, replaced },
          lines:
            snapshots.length > 0
              ? [...snapshots.flatMap(describeSnapshot), ...describeReplaced(replaced)]
              : [`${name} has no snapshot yet.`],
        };
      }),
    );
}
