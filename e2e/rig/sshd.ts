import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { must, run, start } from './process.ts';

// sshd insists on being started by its full path.
const SSHD = process.env.LIFEBOAT_SSHD ?? '/usr/sbin/sshd';
const PORT_TRIES = 5;

/** A loopback port on which nothing listens. */
export async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Writes a key pair, and returns its public line. `flags` go to ssh-keygen, and win over the defaults. */
export async function makeKey(file: string, ...flags: string[]) {
  await must('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file, ...flags]);
  return fs.readFileSync(`${file}.pub`, 'utf8').trim();
}

/** Runs OpenSSH's server on a free loopback port, with `lines` written to `configFile`. */
export async function startSshd(configFile: string, lines: string[]) {
  // As root it needs this folder, which only the system's own service would make.
  if (process.platform === 'linux' && process.getuid?.() === 0)
    fs.mkdirSync('/run/sshd', { recursive: true });
  fs.writeFileSync(configFile, `${lines.join('\n')}\n`);

  // From 9.8 on it shuts out an address whose sign-ins fail, as tests' do. Older ones reject the option.
  const noPenalties = ['-o', 'PerSourcePenalties=no'];
  const knowsPenalties = (await run(SSHD, ['-t', '-f', configFile, ...noPenalties])).code === 0;
  const flags = ['-D', '-e', '-f', configFile, ...(knowsPenalties ? noPenalties : [])];

  for (let tries = 1; ; tries++) {
    const port = await freePort();
    const daemon = start(SSHD, [...flags, '-o', `ListenAddress=127.0.0.1:${port}`]);
    try {
      await daemon.printed(/Server listening/);
    } catch (error) {
      // Another test can take the port between the look and the start.
      if (tries < PORT_TRIES && daemon.output.stderr.includes('Address already in use')) continue;
      throw error;
    }
    const stop = () => {
      daemon.child.kill();
      daemon.child.stdout?.destroy();
      daemon.child.stderr?.destroy();
    };
    return { port, log: () => daemon.output.stderr, stop };
  }
}
