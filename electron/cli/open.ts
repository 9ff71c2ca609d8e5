import type { Command } from 'commander';
import { openMirror } from '../engine/index.ts';
import { command, type CommonOptions, run } from './run.ts';
import { describeStatus } from './status.ts';

export function registerOpen(program: Command): void {
  command(program, 'open', 'bring back a mirror from its folder, on this or another computer')
    .argument('<folder>', 'the folder that holds README.txt and current/')
    .option('--ssh-config <file>', 'read this instead of ~/.ssh/config')
    .option('--name <name>', 'list it under another name')
    .addHelpText('after', '\nExample:\n  lifeboat open /media/usb/film')
    .action((folder: string, options: CommonOptions & { sshConfig?: string; name?: string }) =>
      run(options, async (context) => {
        const mirror = await openMirror(
          { folder, sshConfig: options.sshConfig, name: options.name },
          context,
        );
        return { json: { mirror }, lines: describeStatus(mirror) };
      }),
    );
}
