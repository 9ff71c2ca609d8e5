// What people and other machines write: status reports, plans, policies and patterns.
import assert from 'node:assert';
import fs from 'node:fs';
import { Duplex, PassThrough, Readable } from 'node:stream';
import { deflateSync, inflateSync } from 'node:zlib';
import { LifeboatError } from '#shared/errors.ts';
import { describeFleet } from '../../../electron/cli/fleet-wording.ts';
import { fleetMetrics } from '../../../electron/cli/prometheus-metrics.ts';
import { composeReport } from '../../../electron/engine/fleet/compose.ts';
import { gatherByHelper } from '../../../electron/engine/fleet/gather/by-helper.ts';
import { viewOf } from '../../../electron/engine/fleet/view.ts';
import { parsePolicy } from '../../../electron/engine/policy/parse.ts';
import { exportPlan } from '../../../electron/engine/reconcile/reconcile.ts';
import { takeIn } from '../../../electron/engine/reconcile/sheet/intake.ts';
import { decodeText } from '../../../electron/engine/text.ts';
import { Patterns } from '../../../electron/engine/tree/patterns.ts';
import { verifyMirror } from '../../../electron/engine/verify/verify.ts';
import { idFor, keepSample } from '../../reconcile/sample-plan.ts';
import { write } from '../../rig/trees.ts';
import type { Target } from '../cases.ts';
import { checkWords } from '../oracle.ts';
import { converse } from '../programs.ts';
import { sceneIn } from '../scene.ts';
import { BEGUN } from '../wire.ts';

async function reportsIn(folder: string) {
  const scene = sceneIn(folder);
  for (const first of [true, false]) {
    await scene.advance();
    if (first) await scene.add({ excludes: ['*.tmp'] });
    await scene.sync();
  }
  await verifyMirror('film', {}, { home: scene.home });
  const report = await composeReport(scene.home, 'ann', []);
  return ['ann', 'bob'].map((machine) => ({
    name: `${machine}.json`,
    modifiedAt: Date.now(),
    content: Buffer.from(JSON.stringify({ ...report, machine })),
  }));
}

/** Whatever was read can be shown, and no copy is fresh beyond its own limit. */
function show(gathered, before?: number) {
  const view = viewOf(gathered, {
    location: 'fleet',
    now: Date.now(),
    before,
    minCopies: 2,
    declared: ['film'],
  });
  checkWords([...describeFleet(view), ...fleetMetrics(view)].join('\n'));
  for (const { verdict, ageSeconds, staleAfterSeconds } of view.copies) {
    assert(ageSeconds === null || (ageSeconds >= 0 && ageSeconds < Infinity), 'an impossible age');
    assert(
      verdict !== 'fresh' || (ageSeconds !== null && ageSeconds <= staleAfterSeconds),
      'an old copy is fresh',
    );
  }
  return view;
}

export const reports: Target = {
  quick: 200,
  long: 10_000,
  samples: async (folder) => [await reportsIn(folder)],
  run([ann, bob], mutate) {
    const files = [{ ...ann, content: mutate.saved(mutate.json(ann.content).toString()) }, bob];
    const view = show({ transport: 'local', clockLead: 0, files }, mutate.oneIn(3) ? Date.now() : undefined);
    assert(
      view.copies.some(({ machine }) => machine === 'bob'),
      "one machine's report hid another's",
    );
    return view.problems[0]?.detail;
  },
};

export const gathering: Target<string[]> = {
  quick: 60,
  long: 3000,
  async samples(folder) {
    for (const { name, content } of await reportsIn(folder)) write(folder, `fleet/${name}`, content);
    const request = { folder: `${folder}/fleet`, maxBytes: 65_536, maxNames: 10 };
    const { stdout } = await converse(Buffer.from(`${JSON.stringify(request)}\n`), 'gather');
    // Each heading, and each report.
    return [
      inflateSync(stdout.subarray(BEGUN.length))
        .toString()
        .split(/(?<=\n)|(?<=\})(?=\{)/),
    ];
  },
  async run(pieces, mutate) {
    const at = mutate.roll.pick([...pieces.keys()].filter((index) => pieces[index].endsWith('\n')));
    const [layer, whole] = [mutate.roll.below(5), Buffer.from(pieces.join(''))];
    const headed = () => pieces.with(at, `${mutate.json(Buffer.from(pieces[at].trim()))}\n`).join('');
    const packed =
      layer === 0
        ? mutate.bytes(deflateSync(whole))
        : deflateSync(layer === 1 ? mutate.bytes(whole) : headed());
    const readable = Readable.from([Buffer.from(BEGUN), packed], { objectMode: false });
    const stream = Duplex.from({ readable, writable: new PassThrough() });
    const whyClosed = async () => new LifeboatError('connection-lost', 'It stopped part-way.');
    return show(await gatherByHelper({ stream, whyClosed, close: whyClosed }, 'fleet')).problems[0]?.detail;
  },
};

const ROWS = [
  { path: 'café, "one".txt' },
  { path: 'seq/b', canMerge: true },
  { path: '=1+1', verdict: 'restore' as const },
];
const DECIDED = ['mirror', 'merged', ''];
const SHEET_WORDS = [
  'id',
  'decision',
  'Decision (Ann):',
  'mirror',
  'server',
  'merged',
  'review',
  'sep=;\n',
  '""',
  '\n"',
];

export const plans: Target<string> = {
  quick: 60,
  long: 3000,
  samples(folder) {
    keepSample(`${folder}/home`, ROWS);
    exportPlan(`${folder}/home`, 'film', { file: `${folder}/plan.csv` });
    const answers = [...DECIDED];
    const sheet = fs
      .readFileSync(`${folder}/plan.csv`, 'utf8')
      .replace(/(?<=,review,)/g, () => answers.shift());
    const asOneCell = sheet.slice(1).replace(/.+/g, (line) => `"${line.replaceAll('"', '""')}"`);
    return [sheet, sheet.replaceAll(',', ';'), `Plan\n${sheet.slice(1).replaceAll(',', '\t')}`, asOneCell];
  },
  run(sheet, mutate, folder) {
    const saved = mutate.saved(mutate.text(sheet, SHEET_WORDS));
    try {
      const { answers } = takeIn(`${folder}/home`, 'film', [write(folder, 'plan.csv', saved)]);
      const taken = ROWS.map(({ path }) => answers.get(idFor(path))?.decision ?? '');
      if (mutate.isIdle) assert.deepEqual(taken, DECIDED);
      // A cell may run over several lines, but no decision comes from above its row.
      const lines = decodeText(saved)
        .replace(/[^\w\n]/g, '')
        .toLowerCase()
        .split('\n');
      for (const [index, decision] of taken.entries()) {
        const from = lines.findIndex((line) => line.includes(idFor(ROWS[index].path)));
        assert(!decision || lines.slice(from).join('').includes(decision), 'a decision came from nowhere');
      }
    } catch (error) {
      if (!error.faults) throw error;
      checkWords(error.message);
      return error.faults[0].message.replace(/^.*: /, '');
    }
  },
};

const POLICY_WORDS = [
  ...[
    '[[mirror]]\n',
    '[mirror.keep]\n',
    '[defaults.drill]\n',
    '[[a.b]]\n',
    'a.',
    '"""',
    "'''",
    '{a=',
    '\\u0000',
    '\\',
  ],
  ...[
    'true',
    'inf',
    'nan',
    '1979-05-27',
    '07:32:00',
    '0x7f',
    '1.5',
    '[]',
    '{}',
    '{user}',
    '${HOME}',
    '100%',
    '0s',
    '24:00',
  ],
];

export const policies: Target<string> = {
  quick: 100,
  long: 5000,
  samples: () => [
    fs.readFileSync('build/deploy/policy.example.toml', 'utf8').replace(/^(#(?! end$).*)?\n/gm, ''),
  ],
  run(sample, mutate) {
    const inValue = () => {
      const { 0: value, index } = mutate.roll.pick([...sample.matchAll(/(?<== \[?")[^"]*/g)]);
      const quoted = JSON.stringify(mutate.text(value, POLICY_WORDS)).slice(1, -1);
      return sample.slice(0, index) + quoted + sample.slice(index + value.length);
    };
    const text = decodeText(mutate.saved(mutate.oneIn(2) ? inValue() : mutate.text(sample, POLICY_WORDS)));
    try {
      checkWords(JSON.stringify(parsePolicy({ file: '/policy.toml', scope: 'machine', text })));
    } catch (error) {
      if (error.code !== 'bad-policy') throw error;
      const line = Number(error.details.line);
      assert(line >= 1 && line <= text.split('\n').length, 'a fault names no line of the file');
      checkWords(error.message);
      return error.message.replace(/^.*?: line \d+(, .*?:)?/, '');
    }
  },
};

const PATHS = ['a', 'shots/1/take 2', 'x.tmp', 'caf\xc3\xa9/\n', 'a'.repeat(255), `${'a/'.repeat(199)}b`];
const GLOB_WORDS = [
  '*a',
  '**/',
  '/**',
  '[a-z]',
  '[!',
  '[[:alpha:]]',
  '[:',
  ':]',
  '\\ ',
  '[]',
  '[z-a]',
  'a',
  '&&',
  '--',
  '~~',
];

export const patterns: Target<string> = {
  quick: 150,
  long: 5000,
  samples: () => ['*.tmp', '!/shots/**/take [0-3]', 'a*a*a*b/', '**/a/**/a/**/c', '\\#caf[[:alpha:]é]? '],
  run(sample, mutate) {
    const compiled = new Patterns([mutate.text(sample, GLOB_WORDS)]);
    for (const path of PATHS) compiled.covers(path);
  },
};
