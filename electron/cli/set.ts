import type { Command } from 'commander';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes, plural } from '#shared/format.ts';
import {
  type Configuration,
  configurationOf,
  configure,
  excludedInCopy,
  mirrorStatus,
} from '../engine/index.ts';
import { collect, command, type CommonOptions, run } from './run.ts';
import { SETTINGS } from '../engine/mirror/typed-settings.ts';
import { quoted } from './wording.ts';

interface Options extends CommonOptions {
  exclude?: string[];
  removeExclude?: string[];
  scratch?: string[];
  removeScratch?: string[];
  priority?: string[];
  removePriority?: string[];
}

function edited(patterns: string[], added: string[] = [], removed: string[] = []): string[] {
  const unknown = removed.find((pattern) => !patterns.includes(pattern));
  if (unknown !== undefined) {
    throw new LifeboatError(
      'usage',
      `The mirror has no pattern "${unknown}"; run the command with no options to see those it has.`,
    );
  }
  return [...patterns.filter((pattern) => !removed.includes(pattern) && !added.includes(pattern)), ...added];
}

function apply(configuration: Configuration, assignments: string[], options: Options): void {
  for (const assignment of assignments) {
    const [, key = assignment, value] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
    const setting = SETTINGS.get(key.trim());
    if (!setting || value === undefined) {
      throw new LifeboatError(
        'usage',
        `"${assignment}" is not KEY=VALUE for any setting; run the command with only the name to see them.`,
      );
    }
    setting.set(configuration, value, key);
  }
  configuration.excludes = edited(configuration.excludes, options.exclude, options.removeExclude);
  configuration.scratch = edited(configuration.scratch, options.scratch, options.removeScratch);
  configuration.priority = edited(configuration.priority, options.priority, options.removePriority);
}

function describe(configuration: Configuration): string[] {
  return [
    ...[...SETTINGS].map(([key, setting]) => `${key}=${setting.show(configuration)}`),
    ...configuration.excludes.map((pattern) => `--exclude ${quoted(pattern)}`),
    ...configuration.scratch.map((pattern) => `--scratch ${quoted(pattern)}`),
    ...configuration.priority.map((pattern) => `--priority ${quoted(pattern)}`),
  ];
}

export function registerSet(program: Command): void {
  command(program, 'set', "show a mirror's settings, or change them")
    .argument('<name>', 'the mirror')
    .argument('[key=value...]', 'the settings to change')
    .option('--exclude <pattern>', 'leave this out, in .gitignore syntax (repeatable)', collect)
    .option('--remove-exclude <pattern>', 'stop leaving it out', collect)
    .option('--scratch <pattern>', 'copy this, with no guard and no history (repeatable)', collect)
    .option('--remove-scratch <pattern>', 'guard it again', collect)
    .option('--priority <pattern>', 'copy this before anything else (repeatable)', collect)
    .option('--remove-priority <pattern>', 'let it wait its turn again', collect)
    .action((name: string, assignments: string[], options: Options) =>
      run(options, async ({ home }) => {
        const before = configurationOf(home, name);
        const changing = assignments.length > 0 || Object.keys(options).some((option) => option !== 'json');
        if (!changing) {
          const { file, locked = [] } = mirrorStatus(home, name).managed ?? {};
          const note = locked.length > 0 ? [`# Locked by the policy ${file}: ${locked.join(', ')}`] : [];
          return { json: { name, settings: before, locked }, lines: [...describe(before), ...note] };
        }
        const settings = await configure(home, name, (configuration) =>
          apply(configuration, assignments, options),
        );
        const lines = [`Saved the settings of ${name}.`];
        const excluded = options.exclude ? await excludedInCopy(home, name) : undefined;
        if (excluded?.files) {
          lines.push(
            `The next sync moves ${plural(excluded.files, 'excluded file')} (${formatBytes(excluded.bytes)}) into history.`,
            `To free that space for good, run this after it: lifeboat prune ${quoted(name)} --free-excluded`,
          );
        }
        return { json: { name, settings, excluded }, lines };
      }),
    );
}
