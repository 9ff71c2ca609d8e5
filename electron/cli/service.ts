import { type Command, Option } from 'commander';
import { toFailure } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { typedPath } from '../engine/disk/files.ts';
import type { ServiceChange, ServiceStatus } from '../engine/host/service/service.ts';
import { defaultHome, mirrorNames } from '../engine/index.ts';
import { command, type CommonOptions, EXIT, fail, run } from './run.ts';
import { parsePort, serve } from './serve.ts';
import { quoted } from './wording.ts';

interface Options extends CommonOptions {
  port?: number;
  dryRun?: boolean;
}

const load = (): Promise<typeof import('../engine/host/service/service.ts')> =>
  import('../engine/host/service/service.ts');

const portOption = (): Option =>
  new Option('--port <number>', 'the loopback port of the app (default: any free one)').argParser(parsePort);

function describePlan({ file, entry, commands }: ServiceChange): string[] {
  const running = ['Would run:', ...commands.map((words) => `  ${words.map(quoted).join(' ')}`)];
  if (entry === null) return [...running, `Would delete ${file}`];
  return [`Would write ${file}:`, ...entry.split('\n').map((line) => line && `  ${line}`), ...running];
}

function describeService({ manager, file, installed, address, notes }: ServiceStatus): string[] {
  return [
    installed
      ? `Installed with ${manager}: ${file}`
      : 'Not installed. To change that: lifeboat service install',
    address ? `Running at ${address}` : 'Not running.',
    ...notes,
  ];
}

/** The entry's own command. It takes as flags what the environment would say, since a Windows task has none. */
async function runService(options: Options & { home?: string; policy?: string }): Promise<void> {
  if (options.home) process.env.LIFEBOAT_HOME = typedPath(options.home);
  if (options.policy) process.env.LIFEBOAT_POLICY = typedPath(options.policy);
  const { dropAddress, saveAddress } = await import('../engine/host/service/address.ts');
  const home = defaultHome();
  await serve(options, (address) => saveAddress(home, address));
  dropAddress(home);
}

export function registerService(program: Command): void {
  const service = program
    .command('service')
    .description('keep the mirrors syncing on a computer with no screen');

  command(service, 'install', 'set up and start the systemd, launchd or Task Scheduler entry')
    .addOption(portOption())
    .option('--dry-run', 'show the entry and the commands, and change nothing')
    .action((options: Options) =>
      run(options, async ({ home }) => {
        const { installService, thisMachine } = await load();
        const change = await installService(await thisMachine(home), options);
        const done = [
          `Installed ${change.file}. The service is running, for the ${plural(mirrorNames(home).length, 'mirror')} listed in ${home}.`,
          ...change.notes,
          'For the address of the app: lifeboat service status',
        ];
        return { json: change, lines: options.dryRun ? describePlan(change) : done };
      }),
    );

  command(service, 'uninstall', 'stop the service and remove its entry, and leave the mirrors as they are')
    .option('--dry-run', 'show the commands, and change nothing')
    .action((options: Options) =>
      run(options, async ({ home }) => {
        const { thisMachine, uninstallService } = await load();
        const change = await uninstallService(await thisMachine(home), options);
        const done =
          change.notes.length > 0 ? change.notes : [`Removed ${change.file}. No mirror was touched.`];
        return { json: change, lines: options.dryRun ? describePlan(change) : done };
      }),
    );

  command(service, 'status', "say whether it is installed and running, and show the app's address")
    .addHelpText('after', '\nExits 0 when it is both, and 4 otherwise.')
    .action((options: Options) =>
      run(options, async ({ home }) => {
        const { serviceStatus, thisMachine } = await load();
        const status = await serviceStatus(await thisMachine(home));
        const exit = status.installed && status.running ? EXIT.fine : EXIT.attention;
        return { json: status, lines: describeService(status), exit };
      }),
    );

  service
    .command('run')
    .description('what the entry starts: "serve", with the address kept out of its output')
    .option('--home <folder>', 'in place of LIFEBOAT_HOME')
    .option('--policy <file>', 'in place of LIFEBOAT_POLICY')
    .addOption(portOption())
    .action((options: Options) =>
      runService(options).catch((error: unknown) => {
        fail(toFailure(error), false);
        // The schedule's timers would keep it alive, and the system restarts only what has ended.
        process.exit();
      }),
    );
}
