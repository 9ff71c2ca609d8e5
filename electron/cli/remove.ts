import type { Command } from 'commander';
import { reportedAfter } from '../engine/fleet/after-run.ts';
import { removeMirror } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { quoted } from './wording.ts';

export function registerRemove(program: Command): void {
  command(program, 'remove', 'stop looking after a mirror, and leave its files where they are')
    .argument('<name>', 'the mirror')
    .action((name: string, options: CommonOptions) =>
      run(options, async (context) => {
        const removed = await reportedAfter(context, async () => removeMirror(context.home, name));
        const lines = [`Removed ${name} from the list. None of its files were deleted.`];
        if (removed.folder) lines.push(`To bring it back: lifeboat open ${quoted(removed.folder)}`);
        return { json: removed, lines };
      }),
    );
}
