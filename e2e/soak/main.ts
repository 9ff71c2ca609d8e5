import { parseArgs } from 'node:util';
import { judgeFlatness, type Sample, takeSample } from './gauges.ts';
import { openService } from './service.ts';
import { soak } from './soak.ts';

const HELP = `Usage: npm run soak -- [FLAG]...

  --seed TEXT   Chooses the changes and the faults (default: 1)
  --syncs N     How many syncs to run, from 100 up (default: 500)
  --in-process  Calls the engine in place of "lifeboat serve": much quicker, but measures nothing
  --story       Prints every step as it is taken
  --no-build    Uses dist/ as it is

The exit code is 1 at the first fault, or if something that should stay flat has risen.`;

const figure = (value: number) => String(Number(value.toFixed(1))).padStart(8);

function readOptions() {
  const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
  const flag = { type: 'boolean', default: false } as const;
  const flags = { 'in-process': flag, story: flag, 'no-build': flag, help: flag };
  const { values } = parseArgs({ options: { seed: text('1'), syncs: text('500'), ...flags } });
  const syncs = Number(values.syncs);
  if (!Number.isInteger(syncs) || syncs < 100) throw new Error('--syncs takes a whole number from 100 up.');
  return { ...values, syncs };
}

function reportFlatness(samples: Sample[]) {
  console.log(`\n${'At rest, by quarter of the run'.padEnd(40)}${[1, 2, 3, 4].map(figure).join('')}    peak`);
  const gauges = judgeFlatness(samples);
  for (const { gauge, levels, peak, isFlat } of gauges)
    console.log(
      `${gauge.padEnd(40)}${[...levels, peak].map(figure).join('')}  ${isFlat ? 'flat' : 'RISING'}`,
    );
  return gauges.every(({ isFlat }) => isFlat);
}

async function main() {
  const { seed, syncs, story, help, 'in-process': inProcess } = readOptions();
  if (help) return (console.log(HELP), 0);

  const samples: Sample[] = [];
  const began = performance.now();
  let told = 0;
  const counts = await soak({
    ...{ seed, syncs, mirrors: ['helper', 'helper', 'helper', 'sftp'] },
    openHost: inProcess ? (await import('./host.ts')).inThisProcess : openService,
    onLine: story ? console.log : undefined,
    async atRest(stage, done) {
      if (done >= told + 50) console.log(`${(told = done)} syncs`);
      if (inProcess) return;
      const sample = await takeSample(stage);
      samples.push(sample);
      if (story) console.log(`at rest: ${Object.values(sample).map(figure).join('')}`);
    },
  });

  console.log(
    `\nSeed ${seed} found no fault, in ${((performance.now() - began) / 60_000).toFixed(1)} minutes.\n`,
  );
  for (const what of Object.keys(counts).sort()) console.log(`${figure(counts[what])}  ${what}`);
  return inProcess || reportFlatness(samples) ? 0 : 1;
}

// It runs as it is loaded, since the engine loads parts of itself later, and Vite's loader ends with this file.
process.exit(await main().catch((error) => (console.error(error.message), 1)));
