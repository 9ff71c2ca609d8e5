import type { Command } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import type { PruneReport } from '#shared/reports.ts';
import { reportedAfter } from '../engine/fleet/after-run.ts';
import { pruneMirror } from '../engine/index.ts';
import { collect, command, type CommonOptions, EXIT, run } from './run.ts';
import { quoted } from './wording.ts';

const REFUSALS = { held: EXIT.held, damaged: EXIT.attention };

function describePrune({ name, refused, dropped, bytesBefore, bytesAfter, yielded }: PruneReport): string[] {
  if (refused) {
    const next = refused === 'held' ? `status ${quoted(name)}` : `verify ${quoted(name)} --repair`;
    return [
      `${name} is ${refused}, so nothing was pruned: its history may be all that is left. Next: lifeboat ${next}`,
    ];
  }
  return [
    `${name}: dropped ${plural(dropped.length, 'snapshot')}; history went from ${formatBytes(bytesBefore)} to ${formatBytes(bytesAfter)}.`,
    ...(yielded ? ['Packing stopped early to let another job run. The next prune carries on.'] : []),
  ];
}

export function registerPrune(program: Command): void {
  command(program, 'prune', 'apply retention and pack history')
    .argument('<name>', 'the mirror')
    .option('--free-excluded', 'also delete every kept version of the paths that are now excluded')
    .option(
      '--free-replaced <id>',
      'also delete what an overwrite or an apply saved, such as r1 (repeatable)',
      collect,
    )
    .action((name: string, options: CommonOptions & { freeExcluded?: boolean; freeReplaced?: string[] }) =>
      run(options, async (context) => {
        const report = await reportedAfter(context, () => pruneMirror(name, options, context));
        return {
          json: report,
          lines: [
            ...(report.freedReplaced ?? []).map((id) => `Deleted the files that were saved as ${id}.`),
            ...describePrune(report),
          ],
          exit: report.refused ? REFUSALS[report.refused] : EXIT.fine,
        };
      }),
    );
}
