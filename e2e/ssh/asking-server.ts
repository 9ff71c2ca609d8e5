import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import type net from 'node:net';
import ssh2, { type AuthContext, type AuthenticationType } from 'ssh2';
import type { Site } from '../rig/site.ts';

/**
 * A server that wants things typed, which OpenSSH would check against this machine's real accounts. It has the
 * site's host key, is the site's host `asking`, and lets in whoever passes each of `steps` in turn.
 */
export async function startAskingServer(site: Site, steps: AuthenticationType[]) {
  const wants = {
    password: 'open sesame',
    prompts: { 'Verification code: ': '246810' } as Record<string, string>,
  };
  const seen = { signIns: 0, refusals: 0, connections: new Set<ssh2.Connection>() };

  async function passes(attempt: AuthContext) {
    if (attempt.method === 'password') return attempt.password === wants.password;
    if (attempt.method !== 'keyboard-interactive') return true;
    const prompts = Object.keys(wants.prompts).map((prompt) => ({ prompt, echo: false }));
    const answers = await new Promise((resolve) => attempt.prompt(prompts, resolve));
    return String(answers) === String(Object.values(wants.prompts));
  }

  const server = new ssh2.Server({ hostKeys: [fs.readFileSync(site.at('host_key'))] }, (client) => {
    const left = [...steps];
    seen.connections.add(client);
    client.on('error', () => undefined).on('close', () => seen.connections.delete(client));
    client.on('authentication', async (attempt) => {
      if (attempt.method !== left[0]) return attempt.reject(left.slice(0, 1));
      if (attempt.method === 'publickey' && !attempt.signature) return attempt.accept();
      if (!(await passes(attempt))) {
        seen.refusals++;
        return attempt.reject(left.slice(0, 1));
      }
      left.shift();
      if (left.length > 0) return attempt.reject(left.slice(0, 1), true);
      seen.signIns++;
      attempt.accept();
    });
    client.on('session', (accept) =>
      accept().on('exec', (acceptExec, _, { command }) => {
        const channel = acceptExec();
        const env = { ...process.env, HOME: site.at('server-home') };
        const child = spawn('sh', ['-c', command], { env, cwd: env.HOME, stdio: ['pipe', 'pipe', 'ignore'] });
        channel.pipe(child.stdin).on('error', () => undefined);
        child.stdout.pipe(channel, { end: false });
        channel.on('close', () => child.kill());
        child.on('close', (code) => {
          channel.exit(code ?? 1);
          channel.end();
        });
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as net.AddressInfo;
  const address = ['HostName 127.0.0.1', `Port ${port}`];
  fs.writeFileSync(site.sshConfig, ['Host asking', ...address, fs.readFileSync(site.sshConfig)].join('\n'));
  fs.appendFileSync(
    site.at('known_hosts'),
    `[127.0.0.1]:${port} ${fs.readFileSync(site.at('host_key.pub'))}`,
  );

  function close() {
    seen.connections.forEach((client) => client.end());
    server.close();
  }
  return { address, wants, seen, close };
}
