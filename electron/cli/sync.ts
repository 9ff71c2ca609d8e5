import { type Command, InvalidArgumentError } from 'commander';
import { type Failure, LifeboatError, toFailure } from '#shared/errors.ts';
import { formatBytes, plural } from '#shared/format.ts';
import type { SyncPreview } from '#shared/preview.ts';
import type { Note, SyncReport } from '#shared/reports.ts';
import { parseDuration } from '#shared/units.ts';
import { type Context, mirrorNames, syncMirror } from '../engine/index.ts';
import { describeHeld } from './bases.ts';
import { asJob, withStudio } from './job.ts';
import { limitOption } from './limit.ts';
import { describePreview } from './preview.ts';
import {
  askingAboutHost,
  clearProgress,
  command,
  type CommonOptions,
  EXIT,
  type ExitCode,
  hostKeyOption,
  type Outcome,
  print,
  run,
} from './run.ts';
import { describeNoMirrors } from './status.ts';
import { describeChanges, describeUnread, listed, quoted } from './wording.ts';

interface Options extends CommonOptions {
  accept?: boolean;
  dryRun?: boolean;
  /** In seconds. */
  patience?: number;
}

interface Result {
  report: SyncReport | SyncPreview;
  lines: string[];
  exit: ExitCode;
}

const EXITS: Record<SyncReport['outcome'], ExitCode> = {
  synced: EXIT.fine,
  incomplete: EXIT.attention,
  held: EXIT.held,
};
const MAX_PATIENCE_SECONDS = 30 * 86_400;
const WORST_FIRST = [EXIT.held, EXIT.failed, EXIT.attention];
const NOTES: Record<Note['kind'], string> = {
  'special-file': 'is a socket, pipe or device, and was skipped',
  'outward-link': 'is a link that leads out of the tree, so its target is not in the copy',
};
const SFTP_COSTS =
  'This server was read by SFTP alone: changed files move whole, dates are whole seconds, and hard links and edits that keep size and date go unseen.';

function describeSync(report: SyncReport): string[] {
  const { name, hold, setAside, notes } = report;
  if (hold) return [`${name}: held`, ...describeHeld(name, hold).map((line) => `  ${line}`)];
  const changes = describeChanges(report.changes) || (report.snapshot ? 'no file changed' : 'no changes');
  const details = [
    `${formatBytes(report.wireBytes)} on the wire in ${report.seconds.toFixed(1)} s. The copy holds ${plural(report.files, 'file')}, ${formatBytes(report.bytes)}.`,
    ...(report.transport === 'sftp' ? [SFTP_COSTS] : []),
    ...(report.heartbeatFault ? [`The heartbeat did not get through: ${report.heartbeatFault}.`] : []),
    ...(notes.length > 0
      ? ['Notes:', ...listed(notes.map(({ path, kind }) => `${path} ${NOTES[kind]}`))]
      : []),
    ...(setAside.length > 0
      ? [`Local edits were set aside (see: lifeboat edits ${quoted(name)}):`, ...listed(setAside)]
      : []),
    ...report.notices.map((notice) => `Notice: ${notice.message}`),
    ...describeUnread(name, report.unread),
  ];
  const snapshot = report.snapshot ? ` (snapshot ${report.snapshot})` : '';
  return [`${name}: ${report.outcome}, ${changes}${snapshot}`, ...details.map((line) => `  ${line}`)];
}

function syncOne(name: string, options: Options, context: Context): Promise<Result> {
  const { accept, patience, json } = options;
  const patienceMs = patience === undefined ? undefined : patience * 1000;
  return askingAboutHost(options, async (hostKey) => {
    const asked = { accept, hostKey, patienceMs };
    if (!options.dryRun) {
      const report = await asJob(name, 'sync', context, (own) => syncMirror(name, asked, own));
      return { report, lines: describeSync(report), exit: EXITS[report.outcome] };
    }
    const { previewSync } = await import('../engine/sync/preview.ts');
    const report = await withStudio(name, context, () =>
      previewSync(name, { ...asked, listed: json ? Infinity : undefined }, context),
    );
    return { report, lines: describePreview(report), exit: report.wouldHold ? EXIT.held : EXIT.fine };
  });
}

function parsePatience(typed: string): number {
  const seconds = typed === '0' ? 0 : parseDuration(typed);
  if (seconds === undefined || (seconds > 0 && seconds < 1) || seconds > MAX_PATIENCE_SECONDS)
    throw new InvalidArgumentError('Write it like 10m or 8h, from 1s to 30d, or 0 never to reconnect.');
  return seconds;
}

/** One mirror's failure does not stop the others. */
async function syncAll(options: Options, context: Context): Promise<Outcome> {
  const names = mirrorNames(context.home);
  if (options.accept && names.length > 1) {
    throw new LifeboatError(
      'usage',
      '--accept takes whatever a server holds, so name the one mirror that you mean.',
    );
  }
  const mirrors: (Result['report'] | { name: string; outcome: 'failed'; error: Failure })[] = [];
  const exits = new Set<ExitCode>();
  let error: Failure | undefined;
  for (const name of names) {
    const result = await syncOne(name, options, context).catch(toFailure);
    clearProgress();
    if ('code' in result) {
      error ??= result;
      mirrors.push({ name, outcome: 'failed', error: result });
      exits.add(EXIT.failed);
      if (!options.json) print([`${name}: ${result.message}`], process.stderr);
      if (result.code === 'cancelled') break;
    } else {
      mirrors.push(result.report);
      exits.add(result.exit);
      if (!options.json) print(result.lines);
    }
  }
  return {
    json: { mirrors, error },
    lines: names.length > 0 ? [] : describeNoMirrors(context.home),
    exit: WORST_FIRST.find((exit) => exits.has(exit)),
  };
}

export function registerSync(program: Command): void {
  command(program, 'sync', 'bring a mirror, or all of them, up to date')
    .argument('[name]', 'one mirror')
    .option('--accept', 'take a change that the guard held')
    .option('--dry-run', 'show what would change and how long it could take, and change nothing')
    .addOption(limitOption())
    .option(
      '--patience <time>',
      'how long to go on reconnecting or waiting with no progress (default: 2m)',
      parsePatience,
    )
    .addOption(hostKeyOption())
    .addHelpText(
      'after',
      '\nExits 3 if the guard holds it or would, and 4 if some paths could not be copied.',
    )
    .action((name: string | undefined, options: Options) =>
      run(options, async (context) => {
        if (name === undefined) return syncAll(options, context);
        const { report, lines, exit } = await syncOne(name, options, context);
        return { json: { mirrors: [report] }, lines, exit };
      }),
    );
}
