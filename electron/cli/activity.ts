import type { Command } from 'commander';
import type { Run } from '#shared/api/activity.ts';
import { formatBytes, formatCount } from '#shared/format.ts';
import { titleOf } from '#shared/run-wording.ts';
import { loadMirror } from '../engine/mirror/mirror.ts';
import { command, type CommonOptions, run } from './run.ts';
import { localTime } from './wording.ts';

const LATEST = 20;

function describeRun(one: Run): string[] {
  const { at, firstAt, times, snapshot, wireBytes, outcome, error } = one;
  const facts = [
    times > 1 && `since ${localTime(firstAt)}`,
    snapshot !== null && `snapshot ${snapshot}`,
    wireBytes > 0 && `${formatBytes(wireBytes)} on the wire`,
  ].filter(Boolean);
  return [
    `${localTime(at)}  ${titleOf(one)}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`,
    ...(outcome === 'failed' ? [`  ${error}`] : []),
  ];
}

export function registerActivity(program: Command): void {
  command(program, 'activity', 'list past syncs, verifies and drills, failed ones included')
    .argument('<name>', 'the mirror')
    .option('--all', `the whole log, not the latest ${LATEST} rows`)
    .action((name: string, options: CommonOptions & { all?: boolean }) =>
      run(options, async ({ home }) => {
        const { listRuns } = await import('../engine/history/runs.ts');
        const all = listRuns(loadMirror(home, name).layout);
        const runs = options.all ? all : all.slice(0, LATEST);
        const earlier = all.length - runs.length;
        const lines = [
          ...(runs.length > 0 ? runs.flatMap(describeRun) : [`Nothing has run on ${name} yet.`]),
          ...(earlier > 0 ? [`and ${formatCount(earlier)} earlier (see --all)`] : []),
        ];
        return { json: { name, runs, total: all.length }, lines };
      }),
    );
}
