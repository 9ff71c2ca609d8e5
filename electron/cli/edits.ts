import type { Command } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import { discardEdits, listEdits } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { quoted } from './wording.ts';

export function registerEdits(program: Command): void {
  command(program, 'edits', 'list the edits made in current/ that were set aside')
    .argument('<name>', 'the mirror')
    .option('--discard', 'delete them all')
    .action((name: string, options: CommonOptions & { discard?: boolean }) =>
      run(options, async ({ home }) => {
        if (options.discard) {
          const discarded = await discardEdits(home, name);
          return {
            json: { edits: [], discarded },
            lines: [`Discarded ${plural(discarded.length, 'edit')}.`],
          };
        }
        const edits = listEdits(home, name);
        const lines = edits.flatMap(({ path, size, location }) => [
          `${path} (${formatBytes(size)})`,
          `  ${location}`,
        ]);
        const ending =
          edits.length > 0
            ? `To delete them all: lifeboat edits ${quoted(name)} --discard`
            : 'No edited file has been set aside.';
        return { json: { edits }, lines: [...lines, ending] };
      }),
    );
}
