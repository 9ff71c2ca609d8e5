import type { Command } from 'commander';
import { subjectMeant, wantedBy } from './doctor.ts';
import { askingAboutHost, command, type CommonOptions, hostKeyOption, run } from './run.ts';
import { quoted } from './wording.ts';

type Options = CommonOptions & { sshConfig?: string };

/** No folder matters here, so digits after a colon can only be meant as a port. */
const SERVER_AND_PORT = /^[^/]*:\d+$/;

export function registerKey(program: Command): void {
  const key = program
    .command('key')
    .description("set up this computer's own key, to sign in with no password");

  command(key, 'install', 'sign in once, add the key to the account, and prove that it alone gets in')
    .argument('<name>', 'a mirror, or a server such as ann@studio or studio:')
    .option('--ssh-config <file>', 'for a server: read this instead of ~/.ssh/config')
    .addOption(hostKeyOption())
    .action((text: string, options: Options) =>
      run(options, async (context) => {
        const { installKey } = await import('../engine/setup/key/install.ts');
        const wanted = SERVER_AND_PORT.test(text)
          ? { server: text, sshConfig: options.sshConfig }
          : wantedBy(text, options);
        const subject = await subjectMeant(context.home, wanted);
        const installed = await askingAboutHost(options, (hostKey) =>
          installKey({ ...subject, hostKey }, context),
        );
        const { server, fingerprint, added, cleared } = installed;
        return {
          json: installed,
          lines: [
            `This computer's key (${fingerprint}) ${added ? 'is now' : 'was already'} on ${server}, and signs in by itself.`,
            ...cleared.map((name) => `${name} no longer waits for a sign-in: lifeboat sync ${quoted(name)}`),
          ],
        };
      }),
    );

  command(
    key,
    'show',
    'print its public line, for an administrator to install; it is made if need be',
  ).action((options: CommonOptions) =>
    run(options, async ({ home }) => {
      const { ensureOwnKey, readOwnKey } = await import('../engine/reach/own-key.ts');
      const { file, line, fingerprint } = readOwnKey(home) ?? ensureOwnKey(home);
      return { json: { file, publicKey: line, fingerprint }, lines: [line] };
    }),
  );
}
