// `npm run fuzz -- [TARGET]... [--seed TEXT] [--cases N] [--only N] [--outcomes]`
import { parseArgs } from 'node:util';
import { fuzz } from './supervise.mjs';

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: text, cases: text, only: text, outcomes: flag },
});
const seed = values.seed ?? String(Date.now());
const [cases, only] = [values.cases, values.only].map((typed) => typed && Number(typed));

console.log(`Seed ${seed}`);
await fuzz({ seed, length: 'long', targets: positionals, cases, only }, (result) => {
  const { target, outcomes, faults, seconds, slowest } = result;
  const kinds = Object.entries(outcomes).sort((a, b) => b[1] - a[1]);
  console.log(
    `${target}: ${result.cases} cases in ${seconds} s (the slowest, ${slowest.index}, took ${slowest.ms} ms), ` +
      `${outcomes.accepted ?? 0} accepted, ${kinds.length} kinds of outcome, ${faults.length} kinds of fault`,
  );
  if (only !== undefined) console.log(slowest.mutations.join('\n'));
  if (values.outcomes) for (const [outcome, count] of kinds) console.log(`  ${count}\t${outcome}`);
  for (const { index, times, mutations, error } of faults) {
    console.log(`\n  npm run fuzz -- ${target} --seed ${seed} --only ${index}  # and ${times - 1} like it`);
    console.log(`${[...mutations, error].join('\n').replace(/^/gm, '    ')}\n`);
    process.exitCode = 1;
  }
});
