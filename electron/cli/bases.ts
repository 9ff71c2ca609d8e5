import type { Command } from 'commander';
import { formatBytes, formatCount, plural } from '#shared/format.ts';
import type { Hold } from '#shared/guard.ts';
import type { BaseInfo } from '#shared/reconcile.ts';
import { listBases } from '../engine/bases/bases.ts';
import { command, type CommonOptions, run } from './run.ts';
import { describeHold, localTime, quoted } from './wording.ts';

/** A hold, and the way on for a studio that has done more than lose its files. */
export function describeHeld(name: string, hold: Hold): string[] {
  return [
    ...describeHold(name, hold),
    'If the server has since been restored from a backup, or worked on, sort it out file by file:',
    `  lifeboat bases ${quoted(name)}`,
    `  lifeboat reconcile ${quoted(name)} --base BASE --plan plan.csv`,
    ...(hold.base ? [`The server's listing at that check is recorded as base ${hold.base}.`] : []),
    ...(hold.baseFault
      ? [`The server's listing could not be recorded; the next sync tries again. ${hold.baseFault}`]
      : []),
  ];
}

function describeBase({ id, takenAt, files, bytes, changes, hashed, suggested }: BaseInfo): string {
  const counts = Object.entries(changes).flatMap(([kind, count]) =>
    count > 0 ? `${formatCount(count)} ${kind}` : [],
  );
  const marks = [counts.join(', ') || 'no file changed', ...(hashed ? [] : ['sizes and dates only'])];
  const size = `${plural(files, 'file')}, ${formatBytes(bytes)}`;
  return `${id.padEnd(4)} ${localTime(takenAt)}  ${size} (${marks.join('; ')})${suggested ? '  <- suggested' : ''}`;
}

function describeBases(name: string, bases: BaseInfo[]): string[] {
  const suggested = bases.find((base) => base.suggested);
  if (!suggested) return [`${name} has no recorded listings. A mirror records them while it is held.`];
  return [
    ...bases.map(describeBase),
    '',
    `${suggested.id} is the likeliest to show the server after a restore from backup, and before work went on. To use it:`,
    `  lifeboat reconcile ${quoted(name)} --base ${suggested.id} --plan plan.csv`,
    'If the backup was put back only after that, or work had begun by then, leave --base out: there is then more to review.',
  ];
}

export function registerBases(program: Command): void {
  command(program, 'bases', 'list the listings of the server that a held mirror recorded')
    .argument('<name>', 'the mirror')
    .action((name: string, options: CommonOptions) =>
      run(options, ({ home }) => {
        const bases = listBases(home, name);
        return { json: { name, bases }, lines: describeBases(name, bases) };
      }),
    );
}
