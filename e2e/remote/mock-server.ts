import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import ssh2 from 'ssh2';
import { onTestFinished } from 'vitest';
import type { Site } from '../rig/site.ts';

/** One entry of a made-up tree: a link, a folder, or else a file. Names are bytes, and nothing about it is checked. */
export interface Node {
  name: string;
  target?: string;
  children?: Node[];
  content?: string;
  /** What it claims, if not the length of its content. */
  size?: number;
  seconds?: bigint;
}

/** Writes what `next` makes until the client hangs up. */
export function flood(stream: Duplex, next: () => Buffer) {
  const pump = () => {
    while (stream.writable && stream.write(next()));
  };
  stream.on('drain', pump);
  pump();
}

/** For one test, an SSH server on loopback that hands every channel to `serve`. Returns an ssh_config for it. */
export async function startMockServer(site: Site, serve: (stream: Duplex) => void) {
  const ssh = new ssh2.Server({ hostKeys: [fs.readFileSync(site.at('host_key'))] }, (client) => {
    client.on('error', () => undefined).on('authentication', (attempt) => attempt.accept());
    client.on('session', (accept) => {
      const begin = (open) => serve(open().on('error', () => undefined));
      accept().on('exec', begin).on('subsystem', begin);
    });
  });
  const server = net.createServer({ noDelay: true }, (socket) => ssh.injectSocket(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  fs.appendFileSync(
    site.at('known_hosts'),
    `[127.0.0.1]:${port} ${fs.readFileSync(site.at('host_key.pub'))}`,
  );
  const config = site.at(`ssh_config-${port}`);
  fs.writeFileSync(config, `Port ${port}\n${fs.readFileSync(site.sshConfig)}`);
  return config;
}
