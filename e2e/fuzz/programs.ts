// The real server programs, each started in a few milliseconds and with no SSH in between.
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { CONFINED_HELPER } from '../../electron/engine/confine/program.ts';
import { GATHER } from '../../electron/engine/fleet/gather/by-helper.ts';
import { bootstrap, HELPER } from '../../electron/engine/remote/helper/launch.ts';
import { WRITER } from '../../electron/engine/target/helper/program.ts';

const PROGRAMS = { helper: HELPER, writer: WRITER, confined: CONFINED_HELPER, gather: GATHER };
const [SOCKET, STDERR] = ['/tmp/fuzz/home/python', '/tmp/fuzz/home/stderr'];
const SFTP_SERVERS = ['/usr/lib/openssh/sftp-server', '/usr/libexec/openssh/sftp-server'];

let host: Promise<unknown> | undefined;

function startHost() {
  const python = spawn('/usr/bin/python3', ['-I', '-S', 'e2e/fuzz/host.py', SOCKET], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  python.stdin.end(JSON.stringify(PROGRAMS));
  fs.writeFileSync(STDERR, '');
  return once(python.stdout, 'data');
}

export const programFor = (command: string) =>
  Object.keys(PROGRAMS).find((name) => bootstrap(PROGRAMS[name]) === command);

export async function startPython(program: string, args: string[] = [], command = '') {
  await (host ??= startHost());
  const socket = net.connect({ path: SOCKET, allowHalfOpen: true }).on('error', () => undefined);
  socket.write(`${JSON.stringify({ program, arguments: args, command, stderr: STDERR })}\n`);
  const ended = new Promise((resolve) => socket.on('end', resolve).on('close', resolve));
  return { input: socket, output: socket, ended };
}

export function startSftp() {
  const server = spawn(SFTP_SERVERS.find(fs.existsSync), { stdio: ['pipe', 'pipe', 'ignore'] });
  return {
    input: server.stdin.on('error', () => undefined),
    output: server.stdout,
    ended: once(server, 'close'),
  };
}

/** What the Python programs have written to standard error since the last call. Throws if one crashed. */
export function complaints() {
  if (!host) return '';
  const words = fs.readFileSync(STDERR, 'utf8');
  fs.truncateSync(STDERR);
  assert(!words.includes('Traceback'), `${words.trim().split('\n').at(-1)}\n${words}`);
  return words;
}

/** Everything that a program says to `input`. */
export async function converse(input: Buffer, ...program: Parameters<typeof startPython>) {
  const { output, ended } = await startPython(...program);
  const heard: Buffer[] = [];
  output.on('data', (chunk) => heard.push(chunk)).end(input);
  await ended;
  output.destroy();
  return { stdout: Buffer.concat(heard), stderr: complaints() };
}
