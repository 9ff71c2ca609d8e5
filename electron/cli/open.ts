import type { Command } from 'commander';
import { configurationOf, openMirror } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { describeStatus } from './status.ts';
import { quoted } from './wording.ts';

export function registerOpen(program: Command): void {
  command(program, 'open', 'bring back a mirror from its folder, on this or another computer')
    .argument('<folder>', 'the folder that holds README.txt and current/')
    .option('--ssh-config <file>', 'read this instead of ~/.ssh/config')
    .option('--name <name>', 'list it under another name')
    .action((folder: string, options: CommonOptions & { sshConfig?: string; name?: string }) =>
      run(options, async (context) => {
        const mirror = await openMirror(
          { folder, sshConfig: options.sshConfig, name: options.name },
          context,
        );
        const lines = describeStatus(mirror);
        const { source, everySeconds } = configurationOf(context.home, mirror.name);
        lines.push(
          `Its source is ${source}. If that has another address from here: lifeboat set ${quoted(mirror.name)} source=HOST:PATH`,
        );
        if (everySeconds === null)
          lines.push(
            `It syncs only by hand here. For a schedule: lifeboat set ${quoted(mirror.name)} every=1h`,
          );
        return { json: { mirror }, lines };
      }),
    );
}
