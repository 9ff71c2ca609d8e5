import { type Command, Option } from 'commander';
import { isWhole, type RestoreOptions, type RestorePlan, type RestoreReport } from '#shared/restore.ts';
import { mirrorStatus, restoreMirror } from '../engine/index.ts';
import { asJob } from './job.ts';
import { limitOption } from './limit.ts';
import { resumeCommands } from './reconcile-wording.ts';
import { describePlan, describeRestore } from './restore-wording.ts';
import {
  askingAboutHost,
  collect,
  command,
  type CommonOptions,
  EXIT,
  print,
  run,
  withoutProgress,
} from './run.ts';
import { approved } from './terminal.ts';

type Options = CommonOptions &
  Omit<RestoreOptions, 'target' | 'paths' | 'hostKey'> & { path?: string[]; yes?: boolean };

const HELP = `
It never deletes. Exits 4 if anything differs, could not be restored or proved, or was unread in that snapshot.`;

function approve(plan: RestorePlan, { json, overwrite, dryRun, yes }: Options): Promise<boolean> {
  return withoutProgress(async () => {
    print(describePlan(plan), json ? process.stderr : process.stdout);
    return !overwrite || dryRun === true || approved(yes, `Overwrite what differs on ${plan.target}?`);
  });
}

function mendsServer(report: RestoreReport): boolean {
  const { dryRun, transport, paths, snapshot } = report;
  return (
    isWhole(report) && !dryRun && transport !== 'local' && paths.length === 0 && snapshot.startsWith('s')
  );
}

export function registerRestore(program: Command): void {
  command(program, 'restore', 'bring a snapshot, or paths of it, back to a server or a local folder')
    .argument('<name>', 'the mirror')
    .argument('<target>', 'a local folder, [user@]host:path or ssh://[user@]host[:port]/path')
    .option(
      '--at <snapshot|time>',
      'a snapshot such as s12, a time such as "2031-03-09 14:30", an age such as 3h, or what a run replaced, such as r1',
    )
    .option('--path <path>', 'only this path, which lands at TARGET/PATH (repeatable)', collect)
    .option('--overwrite', 'also replace what differs, after saving it in the mirror')
    .option('--dry-run', 'show the plan, and write nothing')
    .option('--ignore-space', "go ahead even if the target's disk seems too small")
    .option('--yes', 'do not ask before overwriting')
    .option('--ssh-config <file>', "read this instead of the mirror's")
    .option('--host-key <fingerprint>', 'accept a new or reinstalled server, if its key has this fingerprint')
    .addOption(limitOption())
    .addOption(
      new Option('--transport <kind>', "in place of the mirror's").choices(['auto', 'helper', 'sftp']),
    )
    .option(
      '--report <file>',
      'write the report as FILE.html and FILE.json, instead of in the per-user folder',
    )
    .addHelpText('after', HELP)
    .action((name: string, target: string, options: Options) =>
      run(options, async (outer) => {
        const request = {
          ...options,
          target,
          paths: options.path,
          approve: (plan: RestorePlan) => approve(plan, options),
        };
        const report = await asJob(name, 'restore', outer, (context) =>
          askingAboutHost(options, (hostKey) => restoreMirror(name, { ...request, hostKey }, context)),
        );
        const { source, hold } = mirrorStatus(outer.home, name);
        const at = options.at && report.snapshot.startsWith('s') ? report.snapshot : undefined;
        const flags = { '--ssh-config': options.sshConfig, '--host-key': options.hostKey, '--at': at };
        const typed = { name, source, sshConfig: options.sshConfig, hostKey: options.hostKey, at };
        const next = hold && mendsServer(report) ? resumeCommands(typed, report.target) : [];
        return {
          json: report,
          lines: [
            ...describeRestore(report, { source, flags }),
            ...(next.length > 0 ? ['If that is where work goes on, resume the mirror:', ...next] : []),
          ],
          exit: isWhole(report) ? EXIT.fine : EXIT.attention,
        };
      }),
    );
}
