import type { Command } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes, plural } from '#shared/format.ts';
import type { Context } from '../engine/context.ts';
import { allowAgain } from '../engine/mirror/retired.ts';
import type { RetirementPlan, RetireReport } from '../engine/retire/retire.ts';
import { command, type CommonOptions, EXIT, type Outcome, print, run } from './run.ts';
import { approved, canAsk } from './terminal.ts';
import { quoted, section } from './wording.ts';

interface Options extends CommonOptions {
  yes?: boolean;
  evenIfHeld?: boolean;
  dryRun?: boolean;
  forget?: boolean;
}

function describePlan({ name, folder, files, bytes, resuming, erased, warnings }: RetirementPlan): string[] {
  if (erased) return [`${name} has already been erased from ${folder}.`];
  const what = resuming ? 'what is left of it' : `${plural(files, 'file')}, ${formatBytes(bytes)}`;
  return [
    `Retiring ${name} erases its copy in ${folder} (${what}), with all its history, recovery plans and reports. The server is not touched.`,
    ...warnings,
  ];
}

function describeFleet({ name, fleet, fleetFault }: RetireReport): string[] {
  if (fleet === 'none') return [];
  if (fleet === 'reported') return ['The fleet was told.'];
  return [`The fleet was not told: ${fleetFault}`, `To try that again: lifeboat retire ${quoted(name)}`];
}

function forget(home: string, name: string): Outcome {
  allowAgain(home, name);
  return {
    json: { name, forgotten: true },
    lines: [`${name} no longer counts as retired, so a policy that lists it will copy it again.`],
  };
}

async function retire(name: string, options: Options, context: Context): Promise<Outcome> {
  const { NO_WIPE, planRetirement, refuseHeld, retireMirror } = await import('../engine/retire/retire.ts');
  const plan = planRetirement(context.home, name);
  if (options.dryRun) return { json: { plan }, lines: [...describePlan(plan), NO_WIPE] };
  if (plan.held && !options.evenIfHeld) refuseHeld(name);
  if (!plan.erased) {
    if (!options.json || canAsk()) print(describePlan(plan), process.stderr);
    if (!(await approved(options.yes, `Erase ${name} for good?`)))
      throw new LifeboatError('cancelled', 'Nothing was erased.');
  }
  const report = await retireMirror(name, options, context);
  return {
    json: report,
    lines: [
      `${name} is erased from ${report.folder}.`,
      NO_WIPE,
      ...section("These are not Lifeboat's, and were left there:", report.left),
      ...describeFleet(report),
    ],
    exit: report.fleet === 'failed' ? EXIT.attention : EXIT.fine,
  };
}

export function registerRetire(program: Command): void {
  const retiring = command(program, 'retire', 'erase a copy and its history, and tell the fleet');
  retiring
    .argument('<name>', 'the mirror')
    .option('--yes', 'do not ask')
    .option('--even-if-held', 'erase it though the guard holds it, when it may be the only good copy')
    .option('--dry-run', 'say what would be erased')
    .addOption(
      retiring
        .createOption('--forget', 'erase nothing, and let a policy bring a retired mirror back')
        .conflicts(['dryRun', 'evenIfHeld']),
    )
    .addHelpText('after', '\nExits 4 when the copy is erased and the fleet could not be told.')
    .action((name: string, options: Options) =>
      run(options, (context) =>
        options.forget ? forget(context.home, name) : retire(name, options, context),
      ),
    );
}
