import { basename, dirname, extname, join } from 'node:path';
import { type Command, Option } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import {
  type ApplyOptions,
  applyPlan,
  type Context,
  listBases,
  mergeSheets,
  mirrorStatus,
  planReconcile,
  splitPlan,
} from '../engine/index.ts';
import { asJob } from './job.ts';
import { limitOption } from './limit.ts';
import {
  describeApply,
  describeMerge,
  describePlan,
  describeSplit,
  nextAfterApply,
  type Typed,
} from './reconcile-wording.ts';
import {
  askingAboutHost,
  clearProgress,
  command,
  type CommonOptions,
  EXIT,
  hostKeyOption,
  type Outcome,
  print,
  run,
} from './run.ts';
import { canAsk, confirm } from './terminal.ts';

interface Options extends CommonOptions {
  plan?: string;
  at?: string;
  base?: string;
  split?: 'folder' | 'owner';
  merge?: string[];
  into?: string;
  apply?: string[];
  yes?: boolean;
  dryRun?: boolean;
  asShown?: string;
  ignoreSpace?: boolean;
  server?: string;
  sshConfig?: string;
}

const usage = (cause: string): LifeboatError =>
  new LifeboatError('usage', `Wrong usage: ${cause}; see "lifeboat reconcile --help".`);

function split(typed: Typed, by: 'folder' | 'owner', folder: string, home: string, plan?: string): Outcome {
  const report = splitPlan(home, typed.name, { plan, by, folder });
  return { json: report, lines: describeSplit(typed, report, folder) };
}

async function plan(typed: Typed, file: string, options: Options, context: Context): Promise<Outcome> {
  const { name } = typed;
  const { at, base, server: source, sshConfig } = options;
  const report = await asJob(name, 'plan', context, (job) =>
    askingAboutHost(options, (hostKey) =>
      planReconcile(name, { at, base, source, sshConfig, hostKey, file }, job),
    ),
  );
  const bases = base === undefined ? listBases(context.home, name) : [];
  const folder = options.into ?? join(dirname(file), `${basename(file, extname(file))}-sheets`);
  const shared = options.split && split(typed, options.split, folder, context.home, report.plan);
  return {
    json: { ...report, bases, ...shared?.json },
    lines: describePlan(typed, report, bases, shared?.lines),
    exit: report.counts.review + report.unread.length > 0 ? EXIT.attention : EXIT.fine,
  };
}

async function apply(typed: Typed, files: string[], options: Options, context: Context): Promise<Outcome> {
  const { name } = typed;
  const { server: source, sshConfig, dryRun, asShown, ignoreSpace, yes } = options;
  if (!yes && !dryRun && !canAsk())
    throw new LifeboatError(
      'usage',
      'Applying a plan changes the server, and there is no terminal to ask on; add --yes, or --dry-run to see what it would do.',
    );
  let isAsking = false;
  // The progress line would write over the question.
  const onProgress: Context['onProgress'] = (progress) => {
    if (!isAsking) context.onProgress?.(progress);
  };
  const ask: ApplyOptions['confirm'] = async (coming) => {
    isAsking = true;
    clearProgress();
    print([...describeApply(typed, coming), ''], process.stderr);
    return confirm('Go ahead?').finally(() => (isAsking = false));
  };
  const report = await asJob(name, 'reconcile', { ...context, onProgress }, (job) =>
    askingAboutHost(options, (hostKey) =>
      applyPlan(
        name,
        { files, source, sshConfig, hostKey, dryRun, asShown, ignoreSpace, confirm: yes ? undefined : ask },
        job,
      ),
    ),
  );
  const isHeld = mirrorStatus(context.home, name).verdict === 'held';
  return {
    json: report,
    lines: [...describeApply(typed, report), ...nextAfterApply(typed, report, files, isHeld)],
    exit: report.complete && !report.refusal ? EXIT.fine : EXIT.attention,
  };
}

function reconcile(name: string, options: Options, context: Context): Promise<Outcome> | Outcome {
  const { home } = context;
  const { source } = mirrorStatus(home, name);
  const typed = { name, source, sshConfig: options.sshConfig, hostKey: options.hostKey, at: options.at };
  if (options.into !== undefined && !options.split && !options.merge)
    throw usage('--into goes with --split or --merge');
  if (options.plan !== undefined) return plan(typed, options.plan, options, context);
  if (options.at !== undefined || options.base !== undefined) throw usage('--at and --base go with --plan');
  if (options.apply) return apply(typed, options.apply, options, context);
  if (options.split) return split(typed, options.split, options.into ?? `${name}-sheets`, home);
  if (!options.merge) throw usage('start with --plan FILE, or give --split, --merge or --apply');
  const report = mergeSheets(home, name, options.merge, options.into ?? `${name}-merged.csv`);
  return {
    json: report,
    lines: describeMerge(typed, report),
    exit: report.progress.undecided > 0 ? EXIT.attention : EXIT.fine,
  };
}

export function registerReconcile(program: Command): void {
  const option = (flags: string, help: string, conflicts: string[]): Option =>
    new Option(flags, help).conflicts(conflicts);
  command(program, 'reconcile', 'sort out a server that was badly restored, or worked on since a disaster')
    .argument('<name>', 'the mirror')
    .addOption(
      option('--plan <file>', 'compare, changing nothing, and write the plan as CSV', ['merge', 'apply']),
    )
    .option('--at <snapshot|time>', 'the mirror as of then; by default the snapshot that the hold pinned')
    .option(
      '--base <dir|snapshot|bN>',
      'the bad restore as it first was; "lifeboat bases" lists recorded ones',
    )
    .addOption(
      option('--split <by>', 'share the newest plan out into sheets', ['merge', 'apply']).choices([
        'folder',
        'owner',
      ]),
    )
    .addOption(
      option('--merge <file...>', 'check sheets, and write their plan with all the decisions', ['apply']),
    )
    .option('--into <path>', 'the folder for --split, or the file for --merge')
    .option('--apply <file...>', 'restore and carry out the rows of these sheets, or of a folder of them')
    .option('--yes', 'apply without asking')
    .addOption(option('--dry-run', 'say what --apply would do', ['plan', 'split', 'merge']))
    .addOption(
      option(
        '--as-shown <mark>',
        'apply only if the decisions are still those of the dry run that gave this',
        ['plan', 'split', 'merge'],
      ),
    )
    .addOption(
      option('--ignore-space', "apply even if the server's disk seems too small", ['plan', 'split', 'merge']),
    )
    .option('--server <source>', "a replacement for the mirror's server, as [user@]host:path")
    .option('--ssh-config <file>', "in place of the mirror's own")
    .addOption(hostKeyOption())
    .addOption(limitOption())
    .addHelpText(
      'after',
      `
In a sheet, fill in the decision column: mirror, server or merged. It outranks the verdict.
Exits 4 while rows need a person or wait in other sheets, or if anything was skipped or failed.`,
    )
    .action((name: string, options: Options) => run(options, (context) => reconcile(name, options, context)));
}
