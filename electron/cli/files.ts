import type { Command } from 'commander';
import { formatBytes, formatCount } from '#shared/format.ts';
import { MAX_ROWS } from '#shared/pages.ts';
import type { Found } from '../engine/history/find.ts';
import { command, type CommonOptions, run } from './run.ts';
import { localTime } from './wording.ts';

interface Options extends CommonOptions {
  at?: string;
  search?: string;
}

const SIZE_WIDTH = 8;

function describeFound({ snapshot, takenAt, files, cut }: Found, nothing: string): string[] {
  return [
    `Snapshot ${snapshot}, of ${localTime(takenAt)}:`,
    ...files.map(({ path, kind, size }) => {
      const amount = size === null ? 'link' : formatBytes(size);
      return `${amount.padStart(SIZE_WIDTH)}  ${path}${kind === 'folder' ? '/' : ''}`;
    }),
    ...(files.length === 0 ? [nothing] : []),
    ...(cut ? [`The list stops at ${formatCount(MAX_ROWS)} rows.`] : []),
  ];
}

export function registerFiles(program: Command): void {
  command(program, 'files', 'list a folder of a snapshot, or search it by name')
    .argument('<name>', 'the mirror')
    .argument('[path]', 'a folder, from the top of the tree')
    .option('--at <snapshot|time>', 'look in this snapshot, not the newest')
    .option('--search <words>', 'list the paths, at any depth, that hold all of these words')
    .action((name: string, path: string | undefined, options: Options) =>
      run(options, async ({ home }) => {
        const { at, search } = options;
        const { findFiles } = await import('../engine/history/find.ts');
        const found = await findFiles(home, name, { path, at, search });
        const nothing = search
          ? 'Nothing matches. For a file that has been deleted, look in an earlier snapshot with --at.'
          : 'The folder is empty.';
        return { json: { name, ...found }, lines: describeFound(found, nothing) };
      }),
    );
}
