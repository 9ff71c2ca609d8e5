import { type Command, Option } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import { addMirror } from '../engine/index.ts';
import { askingAboutHost, collect, command, type CommonOptions, hostKeyOption, run } from './run.ts';
import { interval } from '../engine/mirror/typed-settings.ts';
import { quoted } from './wording.ts';

interface Options extends CommonOptions {
  sshConfig?: string;
  exclude?: string[];
  scratch?: string[];
  transport: 'auto' | 'helper' | 'sftp';
  every: string;
}

function secondsOf(every: string): number | null {
  const seconds = interval.parse(every);
  if (seconds !== undefined) return seconds;
  throw new LifeboatError(
    'usage',
    `"${every}" is not a value for --every; write it like ${interval.example}.`,
  );
}

export function registerAdd(program: Command): void {
  command(program, 'add', 'check a source and record a mirror of it, without syncing')
    .argument('<name>', 'what to call the mirror')
    .argument('<source>', '[user@]host:path or ssh://[user@]host[:port]/path')
    .argument('<folder>', 'a new or empty local folder')
    .option('--ssh-config <file>', 'read this instead of ~/.ssh/config')
    .option('--exclude <pattern>', 'leave this out, in .gitignore syntax (repeatable)', collect)
    .option('--scratch <pattern>', 'copy this, with no guard and no history (repeatable)', collect)
    .addOption(
      new Option('--transport <kind>', 'how to read the server')
        .choices(['auto', 'helper', 'sftp'])
        .default('auto'),
    )
    .option('--every <interval>', 'how often the app syncs it: 30m, 1d or never', '1h')
    .addOption(hostKeyOption())
    .addHelpText('after', "\nExample:\n  lifeboat add film studio:/srv/film ~/Mirrors/film --exclude '*.tmp'")
    .action((name: string, source: string, folder: string, options: Options) =>
      run(options, async (context) => {
        const { sshConfig, exclude: excludes, scratch, transport } = options;
        const everySeconds = secondsOf(options.every);
        const wanted = { name, source, folder, sshConfig, excludes, scratch, transport, everySeconds };
        const mirror = await askingAboutHost(options, (hostKey) =>
          addMirror({ ...wanted, hostKey }, context),
        );
        return {
          json: { mirror },
          lines: [`Added ${name}, in ${mirror.folder}. To copy it: lifeboat sync ${quoted(name)}`],
        };
      }),
    );
}
