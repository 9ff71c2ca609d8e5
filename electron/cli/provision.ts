import type { Command } from 'commander';
import type { MirrorChange, ProvisionReport, SettingChange } from '#shared/policy.ts';
import { command, type CommonOptions, EXIT, run } from './run.ts';
import { quoted } from './wording.ts';

function headline({ name, folder, action }: MirrorChange): string {
  switch (action) {
    case 'add':
      return `+ ${name}: new, in ${folder}`;
    case 'take-over':
      return `+ ${name}: taken over, with the files in ${folder}`;
    case 'change':
      return `~ ${name}`;
    case 'keep':
      return `  ${name}: no change`;
    case 'drop':
      return `- ${name}: off the list; its files stay in ${folder}`;
    case 'release':
      return `- ${name}: no longer managed; it stays on the list`;
    case 'away':
      return `! ${name}: not at ${folder}; plug in its disk, or to start afresh: lifeboat remove ${quoted(name)}`;
    case 'retired':
      return `  ${name}: retired on this computer; to copy it again: lifeboat retire ${quoted(name)} --forget`;
  }
}

const difference = ({ key, from, to }: SettingChange): string =>
  `${key}: ${from || '(none)'} -> ${to || '(none)'}`;

function describe({ file, dryRun, changed, policy, mirrors, warnings }: ProvisionReport): string[] {
  const outcome = dryRun ? 'This was a dry run, so nothing was changed.' : `Applied ${file}.`;
  return [
    ...policy.map((change) => `~ ${difference(change)}`),
    ...mirrors.flatMap((mirror) => [
      headline(mirror),
      ...mirror.settings.map((one) => `    ${difference(one)}`),
    ]),
    ...warnings,
    changed ? outcome : 'There is nothing to change.',
  ];
}

export function registerProvision(program: Command): void {
  command(program, 'provision', 'set this user up from a policy file, with no prompts')
    .argument('<file>', 'the policy, in TOML')
    .option('--dry-run', 'check it and show the difference, but change nothing')
    .addHelpText('after', "\nExits 4 when a mirror's disk is away.")
    .action((file: string, options: CommonOptions & { dryRun?: boolean }) =>
      run(options, async (context) => {
        const { provision } = await import('../engine/provision/provision.ts');
        const report = await provision(file, options, context);
        const isAway = report.mirrors.some(({ action }) => action === 'away');
        return { json: report, lines: describe(report), exit: isAway ? EXIT.attention : EXIT.fine };
      }),
    );
}
