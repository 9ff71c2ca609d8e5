import { once } from 'node:events';
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { dice, write } from '../rig/trees.ts';
import { useHosts } from './chain.ts';
import { exec, expectFailure, expectToWork } from './dial.ts';

const { sites, dial } = useHosts({ studio: { sshd: ['RekeyLimit 256K'] }, gate: {} });

const RELAY = `
const [host, port] = process.argv.slice(2);
const socket = require('net').connect(Number(port), host);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('error', () => {}).on('close', () => { console.error('relay lost'); process.exit(3); });`;

const relay = () => `"${process.execPath}" "${write(sites.studio.at(), 'my relay.cjs', RELAY)}" %h %p`;

/** A command that notes its own process and any that `body` adds to "$pids". */
function watched(name: string, body: string) {
  const script = write(sites.studio.at(), name, `pids=$0.pids; echo $$ >> "$pids"; ${body}`);
  const pids = () => fs.readFileSync(`${script}.pids`, 'utf8').trim().split('\n');
  // An orphan that has ended is the system's to collect; a child of this process must be gone altogether.
  const isGone = (pid: string) =>
    !fs.existsSync(`/proc/${pid}`) ||
    new RegExp(` Z (?!${process.pid} )`).test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return {
    command: `sh ${script}`,
    started: () => expect.poll(() => pids().length, { timeout: 30_000 }).toBe(2),
    ended: () => expect.poll(() => pids().every(isGone), { timeout: 30_000 }).toBe(true),
  };
}

test('carries a paced session, counts its bytes, and ends with it', async () => {
  const { command, ended } = watched('plain', 'exec "$@"');
  const connection = await dial([`ProxyCommand ${command} ${relay()}`]);
  connection.setPace({ limit: 4_000_000, backOff: false });
  const data = dice('proxy').bytes(1_000_000);
  const { stream } = await exec(connection, 'cat');
  stream.end(data);
  expect((await buffer(stream)).equals(data)).toBe(true);
  await expect.poll(() => connection.wireBytes() - sites.studio.link.total(), { timeout: 30_000 }).toBe(0);
  connection.close();
  await ended();
});

test('may be ssh -W, or lead to the first jump host', async () => {
  const { gate } = sites;
  await expectToWork(dial([`ProxyCommand ssh -F ${gate.sshConfig} -W %h:%p studio`]));
  await expectToWork(dial(['ProxyJump gate', 'Host gate', `ProxyCommand ${relay()}`]));
});

test.each([
  [`sh -c 'echo no route >&2; exit 4' --token=hunter2`, /exited with 4 \(it said "no route"\); .* line 2 of/],
  ['no-such-program --token=hunter2', /exited with 127 .*no-such-program.*not found/],
  [`sh -c 'exec >&-; echo shut >&2; sleep 600'`, /gave no answer \(it said "shut"\)/],
  [`sh -c 'echo 403 Forbidden; sleep 600'`, /not answering as an SSH server .*403 Forbidden/],
])('%s fails with its own words', async (command, words) => {
  const { message } = await expectFailure(
    dial([`ProxyCommand ${command}`, 'ConnectTimeout 2']),
    'unreachable',
    words,
  );
  expect(message).not.toContain('hunter2');
  expect(sites.studio.link.total()).toBe(0);
});

test('its end in mid-transfer is a lost connection', async () => {
  const connection = await dial([`ProxyCommand ${relay()}`]);
  const { stream } = await exec(connection, 'cat /dev/zero');
  sites.studio.link.after(100_000, sites.studio.link.cut);
  await once(stream.resume(), 'end');
  expect(connection.failure()).toMatchObject({
    code: 'connection-lost',
    message: expect.stringMatching('relay lost'),
  });
});

test.each([
  ['ProxyCommand', (command) => `ProxyCommand ${command}`],
  ['Match exec', (command) => `Match exec "${command}"`],
  ['child of a Match exec', (command) => `Match exec "${command}; true"`],
])('a stubborn %s is ended, with its children, when the work is given up', async (name, line) => {
  const body = 'trap "" HUP TERM; sleep 600 & echo $! >> "$pids"; wait';
  const { command, started, ended } = watched(name.slice(0, 5), body);
  const stop = new AbortController();
  const outcome = dial([line(command)], { signal: stop.signal }).catch((error) => error);
  await started();
  stop.abort();
  expect(await outcome).toMatchObject({ code: 'cancelled' });
  await ended();
});

test.each(['$HOME', 'ann lee', 'CORP\\ann', 'a*', '#', '~'])(
  'the user %s is put in no command',
  async (user) => {
    const mark = sites.studio.at('ran');
    for (const line of [`ProxyCommand echo %r > ${mark}`, `Match exec "echo %r > ${mark}"`])
      await expectFailure(dial([line], {}, user), 'bad-ssh-config', 'give it in ssh_config with User');
    expect(fs.existsSync(mark)).toBe(false);
  },
);
