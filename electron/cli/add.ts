import { type Command, Option } from 'commander';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import { formatBytes, plural } from '#shared/format.ts';
import { type AddedSeed, addMirror, isUsed } from '../engine/manage/add.ts';
import { interval } from '../engine/mirror/typed-settings.ts';
import { type Skipped, takeSeedIn } from '../engine/seed/intake.ts';
import { NEEDS_THE_APP } from './advice.ts';
import { askingAboutHost, collect, command, type CommonOptions, hostKeyOption, run } from './run.ts';
import { listed, quoted } from './wording.ts';

interface Options extends CommonOptions {
  sshConfig?: string;
  exclude?: string[];
  scratch?: string[];
  transport: 'auto' | 'helper' | 'sftp';
  every: string;
  seed?: string;
  moveSeed?: boolean;
}

function describeSeed(seed: AddedSeed, skipped: Skipped | undefined): string[] {
  const { folder, doubt } = seed;
  if (doubt === 'empty')
    return [`The seed ${folder} holds no files, so the first sync will fetch everything.`];
  const size = `${plural(seed.files, 'file')}, ${formatBytes(seed.bytes)}`;
  if (doubt === 'sftp') {
    return [
      `The seed was not used: over SFTP alone the server cannot hash, so the first sync will fetch everything (the seed has ${size}).`,
      'To avoid that, give this account a shell and Python 3, or sync the mirror near the server and carry its folder home.',
    ];
  }
  return [
    seed.move
      ? `Moved the seed in (${size}); until the sync it is in the mirror's .lifeboat/seed/files. Whatever does not match the server will be kept, and the sync will say where.`
      : `Copied the seed in (${size}). ${folder} is unchanged, and its disk can be unplugged.`,
    ...(doubt === 'unrelated'
      ? [
          "None of the server's top folders is at the top of the seed. Files are found by content, but check that it is the right copy.",
        ]
      : []),
    ...(skipped?.count
      ? [
          `${plural(skipped.count, 'path')} in the seed could not be read, and will come from the server:`,
          ...listed(skipped.examples),
        ]
      : []),
  ];
}

/** By now the mirror exists, and a second `add` would be refused. */
function explainCutShort(name: string, error: unknown): never {
  const { code, message, details } = toFailure(error);
  const next = `The mirror was added, and "lifeboat sync ${quoted(name)}" takes in the rest of its seed.`;
  throw new LifeboatError(code, `${message} ${next}`, details);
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
    .option('--seed <dir>', 'start from a copy made some other way, and fetch only what differs')
    .option('--move-seed', 'move that copy in, for a disk with no room for two')
    .addOption(hostKeyOption())
    .action((name: string, source: string, folder: string, options: Options) =>
      run(options, async (context) => {
        const { sshConfig, exclude: excludes, scratch, transport } = options;
        const everySeconds = secondsOf(options.every);
        const wanted = { name, source, folder, sshConfig, excludes, scratch, transport, everySeconds };
        if (options.moveSeed && options.seed === undefined)
          throw new LifeboatError('usage', '--move-seed needs a seed; name it with --seed DIR.');
        const origin =
          options.seed === undefined ? undefined : { folder: options.seed, move: Boolean(options.moveSeed) };
        const { seed, ...mirror } = await askingAboutHost(options, (hostKey) =>
          addMirror({ ...wanted, hostKey, seed: origin }, context),
        );
        const used = seed !== undefined && isUsed(seed);
        const skipped = used
          ? await takeSeedIn(name, seed, context).catch((error: unknown) => explainCutShort(name, error))
          : undefined;
        return {
          json: { mirror, seed: seed && { ...seed, used, unreadable: skipped?.count ?? 0 } },
          lines: [
            `Added ${name}, in ${mirror.folder}. To copy it: lifeboat sync ${quoted(name)}`,
            ...(everySeconds === null ? [] : [NEEDS_THE_APP]),
            ...(seed ? describeSeed(seed, skipped) : []),
            ...mirror.notices.map(({ message }) => `Notice: ${message}`),
          ],
        };
      }),
    );
}
