import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes, plural } from '#shared/format.ts';
import type { SyncReport } from '#shared/reports.ts';
import { typedPath } from '../engine/disk/files.ts';
import { addMirror, type Context, syncMirror, verifyMirror } from '../engine/index.ts';
import { demoMirrorFolder, makeDemoHome } from '../engine/policy/practice.ts';
import { clearProgress, command, type CommonOptions, EXIT, type Outcome, print, run } from './run.ts';
import { describeVerify } from './verify.ts';
import { describeChanges, quoted } from './wording.ts';

interface Options extends CommonOptions {
  keep?: string;
}

const NAME = 'film';

function describeTransfer({ outcome, changes, wireBytes, seconds }: SyncReport): string {
  return `   ${NAME}: ${outcome}, ${describeChanges(changes)}; ${formatBytes(wireBytes)} on the wire in ${seconds.toFixed(1)} s`;
}

function describeSaving({ wireBytes, bytes }: SyncReport): string[] {
  const share = ((100 * wireBytes) / bytes).toFixed(1);
  return [
    `Catching up on the day took ${formatBytes(wireBytes)} on the wire: ${share}% of the tree's ${formatBytes(bytes)}.`,
    'The practice studio has only SFTP, so changed files moved whole. From a server with Python 3, only their changed parts move.',
  ];
}

function makeFolder(keep: string | undefined): string {
  const folder = keep === undefined ? tmpdir() : typedPath(keep);
  try {
    if (keep === undefined) return mkdtempSync(join(folder, 'lifeboat-demo-'));
    mkdirSync(folder, { recursive: true });
    if (readdirSync(folder).length === 0) return folder;
  } catch (error) {
    throw new LifeboatError(
      'folder-unusable',
      `The demo cannot work in ${folder} (${(error as NodeJS.ErrnoException).code}); give --keep a new or empty folder that you may write to.`,
    );
  }
  throw new LifeboatError(
    'folder-not-empty',
    `${folder} already holds other files; choose a new or empty folder.`,
  );
}

async function demonstrate(folder: string, options: Options, outer: Context): Promise<Outcome> {
  const say = (...lines: string[]): void => {
    clearProgress();
    if (!options.json) print(lines);
  };
  // State of its own keeps the demo out of the person's list of mirrors.
  const context = { ...outer, home: join(folder, 'settings') };
  makeDemoHome(context.home);
  const mirror = demoMirrorFolder(context.home);
  // Loaded late, so that no other command pays for it at start-up.
  const { openStudio, PRACTICE_LINK } = await import('../practice/studio.ts');
  const studio = await openStudio(join(folder, 'studio'));
  try {
    const { source, sshConfig } = studio;
    say(
      `A practice studio is serving a film project over SSH on this computer, behind a ${PRACTICE_LINK.bitsPerSecond / 1e6} Mbit/s link.`,
      '',
      `1. The first copy of ${source}`,
    );
    await addMirror({ name: NAME, source, folder: mirror, sshConfig }, context);
    const firstSync = await syncMirror(NAME, {}, context);
    say(describeTransfer(firstSync), "2. A day's work at the studio");

    const workday = await studio.workADay();
    say(
      `   ${plural(workday.edited, 'file')} edited, ${workday.added} added, ${workday.removed} removed`,
      '3. The evening sync',
    );
    const secondSync = await syncMirror(NAME, {}, context);
    say(describeTransfer(secondSync), '4. Reading the copy back');

    const verify = await verifyMirror(NAME, {}, context);
    say(...describeVerify(verify).map((line) => `   ${line}`), '');

    const kept = options.keep !== undefined;
    const sound = secondSync.outcome === 'synced' && verify.problems.length === 0;
    return {
      json: { firstSync, workday, secondSync, verify, mirror: kept ? mirror : null },
      lines: [
        ...describeSaving(secondSync),
        '',
        ...(kept
          ? [
              `The copy is in ${join(mirror, 'current')}.`,
              `To see its history: LIFEBOAT_HOME=${quoted(context.home)} lifeboat history ${NAME}`,
            ]
          : []),
        'To mirror a tree of your own: lifeboat add NAME user@host:path FOLDER',
      ],
      exit: sound ? EXIT.fine : EXIT.attention,
    };
  } finally {
    await studio.close();
  }
}

export function registerDemo(program: Command): void {
  command(program, 'demo', 'mirror a practice studio on this computer; no server is needed')
    .option('--keep <folder>', 'work in this new or empty folder, and leave the studio and its copy there')
    .action((options: Options) =>
      run(options, async (context) => {
        const folder = makeFolder(options.keep);
        try {
          return await demonstrate(folder, options, context);
        } finally {
          if (options.keep === undefined) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
        }
      }),
    );
}
