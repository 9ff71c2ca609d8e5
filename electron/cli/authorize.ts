import type { Command } from 'commander';
import type { Authorization, AuthorizeRequest } from '../engine/confine/authorize.ts';
import { askingAboutHost, command, type CommonOptions, hostKeyOption, print, run } from './run.ts';
import { quoted } from './wording.ts';

type Options = CommonOptions & Omit<AuthorizeRequest, 'trees'>;

function stepsFor({ servers, helper, exported, expires, marker }: Authorization): string[] {
  const install = exported
    ? `The helper is in ${exported}. The server needs it as ${helper}, where only root can change it.`
    : `The server needs the helper as ${helper}; "lifeboat authorize --export FILE" writes it.`;
  const grants = servers.map(({ server, trees, reports }) => {
    const rights = [
      ...(trees.length > 0 ? [`read ${trees.join(' and ')}`] : []),
      ...(reports ? [`write ${reports.machine}.json in ${reports.folder}`] : []),
    ];
    return `On ${server ?? 'the server'}, put the line in authorized_keys in place of any other for this key. It may ${rights.join(', and ')}.`;
  });
  return [
    ...grants,
    ...(servers.length > 1
      ? ['Give each account only its own line. If two of these are one account, call it by one name.']
      : []),
    ...(expires ? [`The key stops working as ${expires} begins, by the server's clock.`] : []),
    install,
    ...(marker?.made ? [`"lifeboat fleet" now expects this machine: ${marker.path} was made.`] : []),
    ...(marker?.made === false
      ? [`To have "lifeboat fleet" expect this machine, add --expect, or there: touch ${quoted(marker.path)}`]
      : []),
  ];
}

export function registerAuthorize(program: Command): void {
  command(program, 'authorize', 'print the authorized_keys line that confines a key to reading and reporting')
    .argument('[tree...]', "a mirror, host:path or a path on the server (default: the policy's mirrors)")
    .option('--key <file>', "a public key, its file, or - for standard input (default: this computer's own)")
    .option('--policy <file>', 'take the defaults from this policy, instead of the one in force')
    .option('--machine <name>', 'the name that it reports under (default: from the policy, or the key)')
    .option('--fleet <folder>', "where it reports, as host:path (default: the policy's)")
    .option('--no-fleet', 'let it write no report')
    .option('--report-only', 'let it read no tree')
    .option('--expires <date>', 'the day on which it stops working, such as 2031-06-30')
    .option('--export <file>', 'write the helper, to be installed on the server')
    .option('--helper <path>', 'where the server has the helper (default: /usr/local/lib/lifeboat/helper.py)')
    .option('--python <path>', "the server's Python, 3.6 or later (default: python3)")
    .option('--expect', 'sign in as yourself, and mark the machine as expected in the fleet folder')
    .option('--ssh-config <file>', "for --expect: read this instead of the policy's or ~/.ssh/config")
    .addOption(hostKeyOption())
    .action((trees: string[], options: Options) =>
      run(options, async (context) => {
        const { authorize } = await import('../engine/confine/authorize.ts');
        const made = await askingAboutHost(options, (hostKey) =>
          authorize({ ...options, trees, hostKey }, context),
        );
        // Standard output can be appended to authorized_keys as it is.
        if (!options.json) print(stepsFor(made), process.stderr);
        const { servers } = made;
        const lines = servers.flatMap(({ server, line }) =>
          servers.length > 1 ? [`# ${server}`, line] : [line],
        );
        return { json: made, lines };
      }),
    );
}
