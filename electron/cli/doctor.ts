import { type Command, Option } from 'commander';
import type { Check, Checkup } from '#shared/doctor.ts';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Context } from '../engine/context.ts';
import type { Examined } from '../engine/doctor/report.ts';
import { mirrorNames } from '../engine/mirror/registry.ts';
import type { Subject, Wanted } from '../engine/setup/subject.ts';
import { describeCheck, describeEnding, StepTeller } from './doctor-wording.ts';
import { withStudio } from './job.ts';
import { limitOption } from './limit.ts';
import {
  command,
  type CommonOptions,
  EXIT,
  type ExitCode,
  hostKeyOption,
  type Outcome,
  print,
  run,
} from './run.ts';

interface Options extends CommonOptions {
  sshConfig?: string;
  transport?: 'auto' | 'helper' | 'sftp';
  report?: string;
  serverCommands?: boolean;
}

/** No mirror's name holds a colon or an at sign. */
export function wantedBy(text: string, options: Options): Wanted {
  const { sshConfig, transport } = options;
  if (text.includes(':') && !text.endsWith(':')) return { source: text, sshConfig, transport };
  if (/[:@]/.test(text)) return { server: text, sshConfig, transport };
  refuseSourceFlags(options);
  return { name: text };
}

/** A bare word is a mirror's name, though whoever types `ssh studio` may mean the server. */
export async function subjectMeant(home: string, wanted: Wanted): Promise<Subject> {
  const { subjectOf } = await import('../engine/setup/subject.ts');
  try {
    return subjectOf(home, wanted);
  } catch (error) {
    if (!hasCode(error, 'unknown-mirror') || !('name' in wanted)) throw error;
    throw new LifeboatError(error.code, `${error.message} If it is a server, write "${wanted.name}:".`);
  }
}

function refuseSourceFlags({ sshConfig, transport }: Options): void {
  if (sshConfig === undefined && transport === undefined) return;
  const flag = sshConfig === undefined ? '--transport' : '--ssh-config';
  const message = `A mirror is reached with its own settings, so ${flag} goes only with a source; write one as host:path, or host: alone.`;
  throw new LifeboatError('usage', message);
}

function exitOf(checks: Check<string>[]): ExitCode {
  if (checks.some(({ state }) => state === 'failed')) return EXIT.failed;
  return checks.some(({ state }) => state === 'warning') ? EXIT.attention : EXIT.fine;
}

async function doctor(text: string | undefined, options: Options, context: Context): Promise<Outcome> {
  const { examine, unexamined } = await import('../engine/doctor/doctor.ts');
  const { examineMachine } = await import('../engine/doctor/machine.ts');
  const { reportWriter, supportReport } = await import('../engine/doctor/report.ts');
  const { subjectOf } = await import('../engine/setup/subject.ts');
  const { home } = context;
  const say = (lines: string[]): void => print(options.json ? [] : lines);
  if (text === undefined) refuseSourceFlags(options);
  const chosen = text === undefined ? undefined : await subjectMeant(home, wantedBy(text, options));
  const write = options.report === undefined ? undefined : reportWriter(options.report);

  async function walk(subject: Subject): Promise<Examined> {
    const { name, settings } = subject;
    const teller = new StepTeller();
    const onSteps = (steps: Check[]): void => say(teller.passed(steps));
    const work = (): Promise<Checkup> =>
      examine(
        { ...subject, hostKey: options.hostKey },
        { onSteps, serverCommands: options.serverCommands },
        context,
      );
    say([name === undefined ? settings.source : `${name} (${settings.source})`]);
    const checkup = await (name === undefined ? work() : withStudio(name, context, work));
    say([...teller.end(checkup.steps), '']);
    return { subject, checkup };
  }

  async function walkMirror(name: string): Promise<Examined> {
    let subject: Subject;
    try {
      subject = subjectOf(home, { name });
    } catch (error) {
      const checkup = unexamined(name, error);
      say([name, ...checkup.steps.flatMap(describeCheck), '']);
      return { checkup };
    }
    return walk(subject);
  }

  const machine = chosen ? [] : await examineMachine(home);
  if (!chosen) say(['This computer', ...machine.flatMap(describeCheck), '']);
  const examined = chosen ? [await walk(chosen)] : [];
  if (!chosen) for (const name of mirrorNames(home)) examined.push(await walkMirror(name));

  const checkups = examined.map(({ checkup }) => checkup);
  const report = write?.(await supportReport(chosen ? await examineMachine(home) : machine, examined));
  const broken = machine.find(({ state }) => state === 'failed');
  const error = broken
    ? { code: 'disk-error', message: `${broken.detail} ${broken.remedy}` }
    : checkups.find(({ failure }) => failure)?.failure;
  return {
    json: { machine, checkups, report, error },
    lines: [
      ...checkups.map(describeEnding),
      ...(checkups.length > 0
        ? []
        : ['There are no mirrors yet. To test a source: lifeboat doctor HOST:PATH']),
      ...(report ? [`Wrote ${report}. It names servers, accounts and folders, and holds no secret.`] : []),
    ],
    exit: exitOf([...machine, ...checkups.flatMap(({ steps }) => steps)]),
  };
}

export function registerDoctor(program: Command): void {
  command(program, 'doctor', 'test the way to a server step by step, and name the first that fails')
    .argument(
      '[name]',
      'a mirror, or a source such as studio:/srv/film; if none, this computer and every mirror',
    )
    .option('--report <file>', 'also write a support report, which holds no secret')
    .option('--server-commands', "also run a mirror's before-sync and after-sync commands")
    .option('--ssh-config <file>', 'for a source: read this instead of ~/.ssh/config')
    .addOption(
      new Option('--transport <kind>', 'for a source: how to read it').choices(['auto', 'helper', 'sftp']),
    )
    .addOption(limitOption())
    .addOption(hostKeyOption())
    .addHelpText('after', '\nExits 1 if a step fails, and 4 if one needs attention.')
    .action((text: string | undefined, options: Options) =>
      run(options, (context) => doctor(text, options, context)),
    );
}
