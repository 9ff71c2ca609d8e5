import type { Command } from 'commander';
import { setPaused } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';

export function registerPause(program: Command): void {
  for (const [verb, paused, summary] of [
    ['pause', true, 'freeze a mirror: no sync changes it, a running one included'],
    ['resume', false, 'let a paused mirror sync again'],
  ] as const) {
    command(program, verb, summary)
      .argument('<name>', 'the mirror')
      .action((name: string, options: CommonOptions) =>
        run(options, ({ home }) => {
          setPaused(home, name, paused);
          return {
            json: { name, paused },
            lines: [paused ? `${name} is paused. It goes on ageing.` : `${name} will sync again.`],
          };
        }),
      );
  }
}
