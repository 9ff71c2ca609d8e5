import { type Command, InvalidArgumentError, Option } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import { holdsNoReport } from '#shared/fleet.ts';
import type { Context } from '../engine/context.ts';
import {
  askingAboutHost,
  command,
  type CommonOptions,
  EXIT,
  hostKeyOption,
  type Outcome,
  run,
} from './run.ts';
import { prometheusOption } from './status.ts';
import { localTime } from './wording.ts';

interface Options extends CommonOptions {
  before?: string;
  minCopies?: number;
  sshConfig?: string;
  transport?: 'auto' | 'helper' | 'sftp';
  prometheus?: boolean;
  last?: boolean;
}

function parseCopies(typed: string): number {
  if (/^[1-9]\d{0,5}$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give a whole number from 1 up.');
}

async function showFleet(location: string | undefined, options: Options, context: Context): Promise<Outcome> {
  const { lastReadAt, readFleet } = await import('../engine/fleet/read.ts');
  const offerLast = (): string[] => {
    const at = options.last ? undefined : lastReadAt(location, options, context.home);
    return at ? [`Add --last to see the reports that were read at ${localTime(at)}.`] : [];
  };
  const view = await askingAboutHost(options, (hostKey) =>
    readFleet(location, { ...options, hostKey }, context),
  ).catch((error: unknown) => {
    if (error instanceof LifeboatError && !['usage', 'cancelled'].includes(error.code))
      error.message = [error.message, ...offerLast()].join(' ');
    throw error;
  });
  const lines = options.prometheus
    ? (await import('./prometheus-metrics.ts')).fleetMetrics(view)
    : [
        ...(await import('./fleet-wording.ts')).describeFleet(view),
        ...(holdsNoReport(view) ? offerLast() : []),
      ];
  return { json: view, lines, exit: view.fine ? EXIT.fine : EXIT.attention };
}

export function registerFleet(program: Command): void {
  command(program, 'fleet', "list every machine's copies, and mark the best to recover from")
    .argument('[folder]', "[user@]host:FOLDER, or a local folder (default: the policy's)")
    .option('--before <time>', 'choose as of before this time, such as "2031-03-09 14:30" or 3h')
    .option(
      '--min-copies <count>',
      "fresh copies that each mirror needs (default: the policy's, or 1)",
      parseCopies,
    )
    .addOption(
      new Option('--last', 'do not connect; use the reports kept from the last reading').conflicts(
        'prometheus',
      ),
    )
    .option('--ssh-config <file>', 'read this instead of the usual ssh_config')
    .addOption(new Option('--transport <kind>', 'how to read the folder').choices(['auto', 'helper', 'sftp']))
    .addOption(hostKeyOption())
    .addOption(prometheusOption())
    .addHelpText(
      'after',
      '\nExits 4 if a mirror has too few fresh copies, if the folder names no mirror, and with --last.',
    )
    .action((location: string | undefined, options: Options) =>
      run(options, (context) => showFleet(location, options, context)),
    );
}
