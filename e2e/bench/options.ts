import { parseArgs } from 'node:util';
import { PARTS, WORKLOADS } from './parts.ts';
import { PEERS } from './runners.ts';

export type Options = ReturnType<typeof readOptions>;

export const CHART_FILE = 'docs/images/performance.svg';

export const HELP = `Usage: npm run bench -- [FLAG]...

  --parts A,B     Which parts to run (default: all)
  --peers A,B     Of ${PEERS.join(', ')} (default: all), or none. Their earlier figures are kept
  --skip A,B      WORKLOAD or WORKLOAD:PEER, such as version-up:unison. The rest of that part is skipped too
  --scale N       Multiplies file counts and sizes (default: 1)
  --seed TEXT     Chooses the trees and their changes (default: 1)
  --repeats N     Runs each part N times from scratch, and reports medians (default: 1)
  --results FILE  Where figures accumulate, by scale and seed (default: bench-results.json)
  --report        Measures nothing, and prints what the file holds
  --markdown      Prints the tables as Markdown
  --chart         Draws ${CHART_FILE}
  --no-build      Uses dist/ as it is

Trees are built in $TMPDIR. The exit code is 1 if a part fails, as when a copy differs from its source.
A missed target is reported, and is not a failure.

Parts, with the disk room that each needs:

${Object.entries(PARTS)
  .map(([name, { about, gigabytes }]) => `  ${name.padEnd(11)}${`${gigabytes} GB`.padStart(7)}  ${about}`)
  .join('\n')}`;

function choose<Name extends string>(flag: string, text: string, known: readonly Name[]) {
  const names = text === 'none' ? [] : [...new Set(text.split(','))];
  const unknown = names.find((name) => !known.includes(name as Name));
  if (unknown !== undefined) throw new Error(`--${flag} does not know "${unknown}". See --help.`);
  return names as Name[];
}

export function readOptions(args: string[]) {
  const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
  const flag = { type: 'boolean', default: false } as const;
  const { values } = parseArgs({
    args,
    options: {
      ...{ parts: text(Object.keys(PARTS).join()), peers: text(PEERS.join()), skip: text('none') },
      ...{ scale: text('1'), seed: text('1'), repeats: text('1'), results: text('bench-results.json') },
      ...{ report: flag, markdown: flag, chart: flag, 'no-build': flag, help: flag },
    },
  });
  const [scale, repeats] = [Number(values.scale), Number(values.repeats)];
  if (!Number.isFinite(scale) || scale < 0.001) throw new Error('--scale takes a number from 0.001 up.');
  if (!Number.isInteger(repeats) || repeats < 1) throw new Error('--repeats takes a whole number from 1 up.');
  const skippable = WORKLOADS.flatMap((workload) => [
    workload,
    ...PEERS.map((peer) => `${workload}:${peer}`),
  ]);
  return {
    ...values,
    ...{ scale, repeats },
    parts: choose('parts', values.parts, Object.keys(PARTS)),
    peers: choose('peers', values.peers, PEERS),
    skip: choose('skip', values.skip, skippable),
  };
}
