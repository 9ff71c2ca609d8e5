import path from 'node:path';
import type { Command } from 'commander';
import { command, type CommonOptions, run } from './run.ts';

export function registerTrust(program: Command): void {
  command(program, 'trust', "trust a server's changed or unknown host key")
    .argument('<name>', 'a mirror, or a server as host, user@host or user@host:port')
    .argument('<fingerprint>', "the new key's, from the server's administrator")
    .option('--ssh-config <file>', "read this instead of the user's and the system's ssh_config")
    .addHelpText('after', '\nOn the server, "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub" prints it.')
    .action((name: string, typed: string, options: CommonOptions & { sshConfig?: string }) =>
      run(options, async (context) => {
        const { replaceHostKey } = await import('../engine/setup/replace-host-key.ts');
        const sshConfig = options.sshConfig && path.resolve(options.sshConfig);
        const replaced = await replaceHostKey({ name, sshConfig, fingerprint: typed }, context);
        const { host, fingerprint, knownFingerprint } = replaced;
        return {
          json: replaced,
          lines: [
            `Lifeboat now trusts ${fingerprint} for ${host}${knownFingerprint ? `, and no longer ${knownFingerprint}` : ''}.`,
            'The known_hosts files that ssh uses were not changed.',
          ],
        };
      }),
    );
}
