import type { Command } from 'commander';
import { setPinned } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';

export function registerPin(program: Command): void {
  for (const [verb, pinned, summary] of [
    ['pin', true, 'keep a snapshot until it is released'],
    ['unpin', false, "release a snapshot's pins, automatic ones included"],
  ] as const) {
    command(program, verb, summary)
      .argument('<name>', 'the mirror')
      .argument('<snapshot>', 'a snapshot such as s12, or a time')
      .action((name: string, at: string, options: CommonOptions) =>
        run(options, async ({ home }) => {
          const snapshot = await setPinned(home, name, at, pinned);
          return {
            json: { name, snapshot, pinned },
            lines: [`Snapshot ${snapshot} of ${name} is ${pinned ? 'pinned' : 'released'}.`],
          };
        }),
      );
  }
}
