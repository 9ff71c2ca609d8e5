// Each guard of a confined key, against a real sshd.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PUT, putExpected, putReport } from '../../electron/engine/fleet/put.ts';
import { readFleet } from '../../electron/engine/fleet/read.ts';
import * as engine from '../../electron/engine/index.ts';
import { Meter } from '../../electron/engine/meter.ts';
import { bootstrap, HELPER } from '../../electron/engine/remote/helper/launch.ts';
import { watchThrough } from '../../electron/engine/remote/helper/watch.ts';
import { openRemote, startHelper } from '../../electron/engine/remote/open.ts';
import { EMPTY_ROOT } from '../../electron/engine/tree/codec.ts';
import { Patterns } from '../../electron/engine/tree/patterns.ts';
import { Drafts } from '../../electron/engine/tree/trees.ts';
import { atRoot, walk } from '../../electron/engine/tree/walk.ts';
import { MAX_REPORT_BYTES } from '../../electron/engine/fleet/report.ts';
import { useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { read } from '../rig/scene.ts';
import { write } from '../rig/trees.ts';
import { CLIENTS, confinedLaptop } from './laptop.ts';

const { site } = useSite({ sshd: ['AcceptEnv PYTHON* SSH_ORIGINAL_COMMAND'] });
const HOST = 'studio-lan';
const PATIENTLY = { timeout: 60_000 };

const refused = (words: RegExp) => ({ code: 'forbidden', message: expect.stringMatching(words) });
const contents = (folder: string) => fs.readdirSync(folder, { recursive: true }).sort();

async function open(connection, root: string, transport = 'auto') {
  const meter = await Meter.during({ home: site().at('home') }, async (meter) => meter);
  const remote = await openRemote(connection, root, transport, meter);
  await remote.check().catch(async (error) => {
    await remote.close();
    throw error;
  });
  return remote;
}

describe('with ssh, sftp and scp', () => {
  test('there is no shell, terminal, command or file transfer', async () => {
    const { at, tree, plain } = await confinedLaptop(site());
    const [ran, upload] = [at('ran'), write(at(), 'upload', 'new')];
    for (const [program, args, input] of [
      ['ssh', [HOST], `touch ${ran}\n`],
      ['ssh', [HOST, `touch ${ran}`]],
      ['scp', ['-O', upload, `${HOST}:${tree}/upload`]],
    ]) {
      const { code, stderr } = await plain(program, args, input);
      expect([code === 0, stderr]).toEqual([false, expect.stringContaining('no shell, command or SFTP')]);
    }
    const batch = `-put ${upload} ${tree}/upload\n-get ${at('private/secret')} ${ran}\n`;
    expect((await plain('sftp', ['-b', '-', HOST], batch)).stderr).toContain('Connection closed');
    expect((await plain('ssh', ['-tt', HOST])).stderr).toContain('PTY allocation request failed');
    // A command that passes for one of Lifeboat's own is not run either.
    await plain('ssh', [HOST, `${bootstrap(HELPER)}; touch ${ran}`]);
    await plain('ssh', [HOST, `touch ${ran}; ${PUT}`]);
    expect([fs.existsSync(ran), contents(tree)]).toEqual([false, ['shots', 'shots/one']]);
  });

  test('nothing is forwarded, in either direction', async () => {
    const { at, plain } = await confinedLaptop(site());
    let calls = 0;
    const service = net.createServer((socket) => (calls++, socket.end()));
    await once(service.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void service.close());
    const address = `127.0.0.1:${service.address().port}`;
    expect((await plain('ssh', ['-W', address, HOST])).stderr).toContain('administratively prohibited');
    for (const listen of ['127.0.0.1:0', at('socket')]) {
      const flags = ['-o', 'ExitOnForwardFailure=yes', '-R', `${listen}:${address}`];
      expect((await plain('ssh', [...flags, HOST])).stderr).toContain('remote port forwarding failed');
    }
    expect(calls).toBe(0);
  });

  test('the environment and the command add nothing to what the line allows', async () => {
    const { at, plain } = await confinedLaptop(site());
    write(at('modules'), 'hashlib.py', `open(${JSON.stringify(at('ran'))}, 'w')`);
    const environment = ['-o', `SetEnv=PYTHONPATH=${at('modules')} PYTHONINSPECT=1 SSH_ORIGINAL_COMMAND=sh`];
    const { stderr } = await plain(
      'ssh',
      [...environment, HOST, `${PUT} reports=${at('private')} machine=bob`],
      `LIFEBOAT REPORT 1\n${at('private')}\nbob.json\n2\n{}`,
    );
    expect(stderr).toContain('may write only "ann.json"');
    expect([fs.existsSync(at('ran')), contents(at('private'))]).toEqual([false, ['secret']]);
  });

  test('a report that is cut short, or of another version, leaves the old one', async () => {
    const { fleet, plain } = await confinedLaptop(site());
    write(fleet, 'ann.json', 'old');
    const send = (version, length) =>
      plain('ssh', [HOST, PUT], `LIFEBOAT REPORT ${version}\n${fleet}\nann.json\n${length}\nnew`);
    expect((await send(1, 100)).stderr).toContain('cut short');
    expect((await send(1, -1)).stderr).toContain('at most');
    expect((await send(2, 3)).stderr).toContain('authorize --export');
    expect([contents(fleet), read(fleet, 'ann.json')]).toEqual([['ann.json'], 'old']);
  });
});

describe.each(CLIENTS)('with the %s client', (client) => {
  test('SFTP, a write, a restore and reading the fleet are refused', async () => {
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { at, home, tree, fleet, sshConfig, dial } = await confinedLaptop(site());
    await expect(readFleet(`${HOST}:${fleet}`, { sshConfig }, { home })).rejects.toMatchObject(
      refused(/fleet's reports/),
    );
    const connection = await dial(client);
    await expect(open(connection, tree, 'sftp')).rejects.toMatchObject(refused(/transport to auto/));
    const { session } = await open(connection, tree);
    await expect(session.ask('write', Buffer.alloc(0), 99)).rejects.toMatchObject(refused(/can only read/));

    await engine.addMirror(
      { name: 'film', source: `${HOST}:${tree}`, folder: at('copy'), sshConfig },
      { home },
    );
    await engine.syncMirror('film', {}, { home });
    fs.rmSync(`${tree}/shots/one`);
    const restore = (target) => engine.restoreMirror('film', { target: `${HOST}:${target}` }, { home });
    await expect(restore(tree)).rejects.toThrow(/read-only helper/);
    for (const target of [`${tree}/new`, at('elsewhere')])
      await expect(restore(target)).rejects.toMatchObject(refused(/can only read/));
    expect([contents(tree), fs.existsSync(at('elsewhere'))]).toEqual([['shots'], false]);
  });

  test("another machine's report, another folder, a marker and an oversized report are refused", async () => {
    const { at, fleet, dial } = await confinedLaptop(site());
    const connection = await dial(client);
    write(fleet, 'bob.json', "Bob's");
    fs.symlinkSync(at('private/secret'), `${fleet}/ann.json`);
    const notOurs = refused(/may write only "ann.json"/);
    await expect(putReport(connection, fleet, 'bob', '{}')).rejects.toMatchObject(notOurs);
    await expect(putReport(connection, at('private'), 'ann', '{}')).rejects.toMatchObject(notOurs);
    await expect(putExpected(connection, fleet, 'ann')).rejects.toMatchObject(notOurs);
    await putReport(connection, fleet, 'ann', Buffer.alloc(MAX_REPORT_BYTES));
    for (const size of [MAX_REPORT_BYTES + 1, 8 << 20])
      await expect(putReport(connection, fleet, 'ann', Buffer.alloc(size))).rejects.toMatchObject(
        refused(/at most/),
      );
    expect([contents(fleet), read(fleet, 'bob.json')]).toEqual([['ann.json', 'bob.json'], "Bob's"]);
    expect(fs.lstatSync(`${fleet}/ann.json`).size).toBe(MAX_REPORT_BYTES);
    expect([contents(at('private')), read(at('private'), 'secret')]).toEqual([['secret'], 'the payroll']);
  });

  test('an expired key does not get in', async () => {
    const edit = (line) => line.replaceAll('29990101', '20200101');
    const { dial } = await confinedLaptop(site(), { expires: '2999-01-01', edit });
    await expect(dial(client)).rejects.toMatchObject({
      code: 'sign-in-needed',
      message: expect.stringContaining('may have expired'),
    });
    await expect.poll(site().serverLog, PATIENTLY).toContain('Refused by key options');
  });
});

test('a connection that outlives its key is served no more', async () => {
  const edit = (line) => line.replace('expires=29990101', 'expires=20200101');
  const { tree, dial } = await confinedLaptop(site(), { expires: '2999-01-01', edit });
  await expect(open(await dial(), tree)).rejects.toMatchObject(refused(/has expired/));
});

test('a key with no fleet writes no report, nor one whose fleet folder leads into its tree', async () => {
  const reader = await confinedLaptop(site(), { fleet: false, machine: undefined });
  await expect(putReport(await reader.dial(), reader.fleet, 'ann', '{}')).rejects.toThrow(/may not write/);
  const { tree, fleet, dial } = await confinedLaptop(site());
  fs.symlinkSync(`${tree}/shots`, fleet);
  await expect(putReport(await dial(), fleet, 'ann', '{}')).rejects.toThrow(/inside a tree/);
  expect(contents(tree)).toEqual(['shots', 'shots/one']);
});

test('no root outside the tree opens, and the answer does not show what exists there', async () => {
  const { at, tree, dial } = await confinedLaptop(site());
  await bash('mkdir film-2; ln -s ../private film/out; ln -s /nowhere film/dangling', at());
  const connection = await dial();
  const inTree = ['..', '../private', 'shots/../../private', 'out', 'dangling', 'shots/\0'];
  const messages = new Set();
  for (const root of [
    at(),
    at('private'),
    at('absent'),
    at('film-2'),
    '.',
    ...inTree.map((end) => `${tree}/${end}`),
  ]) {
    const error = await open(connection, root).catch((error) => error);
    expect([root, error]).toMatchObject([root, refused(/only in ".*film"/)]);
    messages.add(error.message);
  }
  expect(messages.size).toBe(1);
  await expect(open(connection, `${tree}/absent`)).rejects.toMatchObject({ code: 'source-missing' });

  await bash('mv film was-film; ln -s private film', at());
  await expect(open(connection, tree)).rejects.toMatchObject(refused(/is a link/));
});

test("a relative tree starts at the account's home, whatever $HOME says", async () => {
  const folder = fs.mkdtempSync(site().at('relative-'));
  const relative = path.relative(os.userInfo().homedir, folder);
  const edit = (line) => line.replace(/tree=\S+/, `tree=${relative}`);
  const { dial } = await confinedLaptop(site(), { edit });
  await expect(open(await dial(), folder)).resolves.toMatchObject({ transport: 'helper' });
});

test('a folder or a file that becomes a link after the scan is not read', async () => {
  const { at, tree, dial } = await confinedLaptop(site());
  await bash('echo a > film/top; cp private/secret private/one', at());
  const remote = await open(await dial(), tree);
  const trees = new Drafts();
  const request = { trees, known: EMPTY_ROOT, excludes: new Patterns([]), maxPathBytes: 4096 };
  const { root } = await remote.scan(request);
  const files = [...walk(trees, atRoot(root))].filter(({ entry }) => entry.kind === 'file');
  await bash('rm -r film/shots; ln -s ../private film/shots; ln -sf ../private/secret film/top', at());
  expect(await remote.refresh(files)).toEqual(['vanished', 'vanished']);
  expect(await remote.hash(files)).toEqual(['vanished', 'vanished']);
});

test('a watch does not follow its root once that has become a link', async () => {
  const { at, tree, dial } = await confinedLaptop(site());
  const reports = [];
  const request = { excludes: [], scratch: [], spared: [], maxWatches: 99 };
  const report = (news, settle) => void (reports.push(news), news.lostFiles && settle(news.round));
  startHelper(await dial(), (pipe) => watchThrough(pipe, `${tree}/shots`, request, { report })).catch(
    () => {},
  );
  await expect.poll(() => reports.at(-1), PATIENTLY).toMatchObject({ files: 1 });
  fs.symlinkSync('../private', `${tree}/link`);
  fs.renameSync(`${tree}/shots`, at('moved'));
  fs.renameSync(`${tree}/link`, `${tree}/shots`);
  // Once the loss is settled, whatever the watch sees is counted.
  await expect.poll(() => reports.slice(1).find((news) => !news.missingFiles), PATIENTLY).toBeDefined();
  expect(reports.at(-1)).toMatchObject({ files: 0, bytes: 0 });
});

test.each([
  [0, /version 0 .* "lifeboat authorize --export"/],
  [2, /version 2 .* update Lifeboat on this computer/],
])('a helper of version %i says what to do, and SFTP is not tried instead', async (version, words) => {
  const { tree, helper, dial } = await confinedLaptop(site());
  fs.writeFileSync(helper, fs.readFileSync(helper, 'utf8').replace(/^VERSION = 1/m, `VERSION = ${version}`));
  const connection = await dial();
  const sftp = vi.spyOn(connection, 'sftp');
  await expect(open(connection, tree)).rejects.toThrow(words);
  expect(sftp).not.toHaveBeenCalled();
});

test.each([
  ['only=x', /does not know "only=x"/],
  ['expires=2031-06-30', /a date or a path that cannot be read/],
])('a line with a term that the helper does not know allows nothing: %s', async (term, reason) => {
  const { tree, dial } = await confinedLaptop(site(), {
    edit: (line) => line.replace('tree=', `${term} tree=`),
  });
  await expect(open(await dial(), tree)).rejects.toMatchObject(refused(reason));
});
