import { type Command, InvalidArgumentError, Option } from 'commander';
import { askingAboutHost, command, type CommonOptions, EXIT, hostKeyOption, run } from './run.ts';
import { prometheusOption } from './status.ts';

interface Options extends CommonOptions {
  before?: string;
  minCopies?: number;
  sshConfig?: string;
  transport?: 'auto' | 'helper' | 'sftp';
  prometheus?: boolean;
}

function parseCopies(typed: string): number {
  if (/^[1-9]\d{0,5}$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give a whole number from 1 up.');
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
    .option('--ssh-config <file>', 'read this instead of the usual ssh_config')
    .addOption(new Option('--transport <kind>', 'how to read the folder').choices(['auto', 'helper', 'sftp']))
    .addOption(hostKeyOption())
    .addOption(prometheusOption())
    .addHelpText('after', '\nExits 4 if a mirror has too few fresh copies, or the folder names no mirror.')
    .action((location: string | undefined, options: Options) =>
      run(options, async (context) => {
        const { readFleet } = await import('../engine/fleet/read.ts');
        const view = await askingAboutHost(options, (hostKey) =>
          readFleet(location, { ...options, hostKey }, context),
        );
        const lines = options.prometheus
          ? (await import('./prometheus-metrics.ts')).fleetMetrics(view)
          : (await import('./fleet-wording.ts')).describeFleet(view);
        return { json: view, lines, exit: view.fine ? EXIT.fine : EXIT.attention };
      }),
    );
}
