import type { Command } from 'commander';
import { unlessFaulty } from '#shared/errors.ts';
import { checkCanWrite } from '../engine/disk/files.ts';
import { configurationOf, openMirror } from '../engine/index.ts';
import { layoutOf } from '../engine/store/layout.ts';
import { command, type CommonOptions, run } from './run.ts';
import { describeStatus } from './status.ts';
import { quoted } from './wording.ts';

function isWritable(folder: string): boolean {
  return unlessFaulty(() => (checkCanWrite(layoutOf(folder).lock), true)) ?? false;
}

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
        const { name } = mirror;
        if (!isWritable(mirror.folder)) {
          lines.push(
            `Its folder is read-only here. That will do to fill in what a server lacks: lifeboat restore ${quoted(name)} HOST:PATH`,
            'To replace files, or to sync again, first make it writable, or copy it to a disk that is and open that.',
          );
          return { json: { mirror }, lines };
        }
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
