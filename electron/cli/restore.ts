import type { Command } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import type { RestoreReport } from '#shared/reports.ts';
import { restoreMirror } from '../engine/index.ts';
import { collect, command, type CommonOptions, EXIT, run } from './run.ts';
import { listed, localTime } from './wording.ts';

function describeRestore(report: RestoreReport): string[] {
  const { differing, failed, unread, present } = report;
  const what = `${plural(report.restored, 'file')} (${formatBytes(report.bytes)})`;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...listed(lines)] : [];
  return [
    `${report.dryRun ? 'Would restore' : 'Restored'} ${what} to ${report.target}, as of ${localTime(report.takenAt)} (snapshot ${report.snapshot}).`,
    ...(present > 0 ? [`It already had ${plural(present, 'file')} with the same content.`] : []),
    ...(report.partial
      ? ['That snapshot is one batch of a longer sync, so parts of it are older, or not there yet.']
      : []),
    ...section('These are there already and differ, so they were left alone:', differing),
    ...section(
      'These could not be restored:',
      failed.map(({ path, detail }) => `${path}: ${detail}`),
    ),
    ...section('The sync could not read these, so they are older than the rest, or absent:', unread),
  ];
}

export function registerRestore(program: Command): void {
  command(program, 'restore', 'bring a snapshot, or paths of it, back into a local folder')
    .argument('<name>', 'the mirror')
    .argument('<target>', 'a local folder; only what it lacks is written')
    .option(
      '--at <snapshot|time>',
      'a snapshot such as s12, a time such as "2031-03-09 14:30", or an age such as 3h',
    )
    .option('--path <path>', 'only this path, which lands at TARGET/PATH (repeatable)', collect)
    .option('--dry-run', 'say what would be written')
    .option('--yes', 'ask nothing; filling in what is missing never asks')
    .addHelpText(
      'after',
      '\nExample:\n  lifeboat restore film ~/rescued --at 2d --path seq010\n\nExits 4 if anything differs, could not be restored, or was unread in that snapshot.',
    )
    .action(
      (
        name: string,
        target: string,
        options: CommonOptions & { at?: string; path?: string[]; dryRun?: boolean },
      ) =>
        run(options, async (context) => {
          const report = await restoreMirror(
            name,
            { target, at: options.at, paths: options.path, dryRun: options.dryRun },
            context,
          );
          const { differing, failed, unread } = report;
          const exit = differing.length + failed.length + unread.length > 0 ? EXIT.attention : EXIT.fine;
          return { json: report, lines: describeRestore(report), exit };
        }),
    );
}
