import type { Command } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import { discardEdits, listEdits } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { quoted } from './wording.ts';

export function registerEdits(program: Command): void {
  command(program, 'edits', 'list the edits made in current/ that were set aside')
    .argument('<name>', 'the mirror')
    .option('--path <path>', 'only the edits of this file, or in this folder')
    .option('--discard', 'delete them')
    .action((name: string, { path, ...options }: CommonOptions & { path?: string; discard?: boolean }) =>
      run(options, async ({ home }) => {
        if (options.discard) {
          const discarded = await discardEdits(home, name, path);
          return {
            json: { edits: listEdits(home, name), discarded },
            lines: [`Discarded ${plural(discarded.length, 'edit')}.`],
          };
        }
        const edits = listEdits(home, name, path);
        const only = path === undefined ? '' : ` --path ${quoted(path)}`;
        const lines = edits.flatMap(({ path, size, location }) => [
          `${path} (${formatBytes(size)})`,
          `  ${location}`,
        ]);
        const ending =
          edits.length > 0
            ? `To delete them all: lifeboat edits ${quoted(name)}${only} --discard`
            : 'No edited file has been set aside.';
        return { json: { edits }, lines: [...lines, ending] };
      }),
    );
}
