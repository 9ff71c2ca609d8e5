// Every job, on every kind of server.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as engine from '../../electron/engine/index.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { WAIT_MS } from '../../electron/engine/remote/waits.ts';
import { watchSource } from '../../electron/engine/watch/source.ts';
import { put, redate } from '../rig/scene.ts';
import { curves, dice, differences, scatterEdits } from '../rig/trees.ts';
import { DROPBEAR_ALONE, type Kind, KINDS, NO_PYTHON, NO_SUBSYSTEM, SWALLOWING } from './kinds.ts';
import { openServerRoom } from './server.ts';

/** A shell that read this would fail, or make a file. */
const FOLDER = '-rf "it\'s" $(touch ran) `touch ran`; & | * !! \\ {a,b} %s\ncafé';
const NAMES = ['caf\xc3\xa9 \xe6\x98\xa0', 'latin-\xe9\xff big5-\xa2\xcc', '-n $x\n*'];
const roll = dice('servers');
const FOOTAGE = Buffer.concat([roll.bytes(400_000), Buffer.from(curves(roll, 3000))]);
const RECUT = scatterEdits(FOOTAGE, roll, 3);
const WATCH_MS = 60_000;

let room: Awaited<ReturnType<typeof openServerRoom>>;
beforeAll(async () => void (room = await openServerRoom()));
afterAll(() => room.close());

async function mirrorOn(kind: Kind) {
  const server = await room.open(kind);
  const [prefix, folder] = kind.place ?? ['', '.'];
  const tree = path.join(server.home, folder, FOLDER);
  const context = { home: server.at('settings'), ...kind.context };
  const source = `studio:${prefix}${FOLDER}`;
  put(tree, 'shots/footage', FOOTAGE);
  const { sshConfig } = server;
  const settings = {
    name: 'film',
    source,
    folder: server.at('mirror'),
    sshConfig,
    transport: kind.transport,
  };
  return { server, tree, source, context, add: () => engine.addMirror(settings, context) };
}

async function expectEveryJob(kind: Kind) {
  const { server, tree, source, context, add } = await mirrorOn(kind);
  const transport = kind.noHelper ? 'sftp' : 'helper';
  const named = (name: string) => Buffer.concat([Buffer.from(`${tree}/`), Buffer.from(name, 'latin1')]);
  async function expectSync() {
    // With no patience, a dropped connection fails the test and is not quietly made again.
    const report = await engine.syncMirror('film', { patienceMs: 0 }, context);
    expect(report).toMatchObject({ outcome: 'synced', transport });
    expect(differences(tree, server.at('mirror/current'))).toEqual([]);
  }

  for (const name of [...NAMES, 'gone']) {
    fs.writeFileSync(named(name), name);
    redate(named(name));
  }
  fs.symlinkSync(Buffer.from(NAMES[1], 'latin1'), named('link'));
  await add();
  await expectSync();

  put(tree, 'shots/footage', RECUT);
  fs.chmodSync(put(tree, 'new/script', 'new'), 0o750);
  fs.renameSync(named(NAMES[0]), named(`shots/${NAMES[0]}`));
  fs.rmSync(named('gone'));
  await expectSync();

  const verified = await engine.verifyMirror('film', { source: true }, context);
  expect(verified).toMatchObject({ problems: [], changedOnSource: [] });

  put(`${tree} again`, 'shots/footage', FOOTAGE.subarray(200_000));
  const restored = await engine.restoreMirror(
    'film',
    { target: `${source} again`, overwrite: true },
    context,
  );
  expect(restored).toMatchObject({ transport, proof: { files: 5, links: 1 } });
  expect(differences(tree, `${tree} again`)).toEqual([]);

  const stop = new AbortController();
  const lost: string[][] = [];
  const report = ({ examples }) => {
    if (lost.push(examples) === 1) fs.rmSync(named(`shots/${NAMES[0]}`));
    if (examples.length > 0) stop.abort();
  };
  const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(WATCH_MS)]);
  const watching = watchSource(loadMirror(context.home, 'film'), { ...context, signal }, { report });
  const { code, message } = await watching.catch((error) => error);
  expect({ code, message, lost: lost.at(-1) }).toMatchObject(
    kind.noHelper
      ? { code: 'helper-unavailable', message: expect.stringMatching(kind.noHelper) }
      : { code: 'cancelled', lost: ['shots/café 映'] },
  );

  expect(fs.readdirSync(server.home)).not.toContain('ran');
  kind.proof?.(server);
}

const kinds = Object.entries(KINDS);

test.concurrent.for(kinds.filter(([, kind]) => !kind.waits))('%s', ([, kind]) => expectEveryJob(kind));

test.each([
  ['OpenSSH', { ...NO_SUBSYSTEM, ...NO_PYTHON }],
  ['Dropbear', { ...DROPBEAR_ALONE, ...NO_PYTHON }],
])('%s with neither Python nor SFTP names both', async (_, kind) => {
  await expect((await mirrorOn(kind)).add()).rejects.toMatchObject({
    code: 'sftp-unavailable',
    message: expect.stringMatching(/no SFTP.*python3: command not found/),
  });
});

test.each([
  ['one session at a time', { sshd: ['MaxSessions 1'] }],
  ['Dropbear', { dropbear: true }],
])('server commands run before and after a sync, with %s', async (_, kind) => {
  const { server, context, add } = await mirrorOn(kind);
  await add();
  const commands = { beforeSync: 'echo before >> order', afterSync: 'echo after >> order' };
  engine.configure(context.home, 'film', (configuration) => Object.assign(configuration, commands));
  expect(await engine.syncMirror('film', {}, context)).toMatchObject({ transport: 'helper' });
  expect(fs.readFileSync(`${server.home}/order`, 'utf8')).toBe('before\nafter\n');
});

// These change the waits of the whole process, and so run one by one.
function shorten(waits: Partial<typeof WAIT_MS>) {
  const usual = { ...WAIT_MS };
  Object.assign(WAIT_MS, waits);
  onTestFinished(() => void Object.assign(WAIT_MS, usual));
}

test.for(kinds.filter(([, kind]) => kind.waits))('%s', ([, kind]) => {
  shorten(kind.waits);
  return expectEveryJob(kind);
});

test('a start-up file that swallows SFTP is named as the likely cause', async () => {
  shorten({ sftp: 50, sftpAgain: 50 });
  const { add } = await mirrorOn({ ...SWALLOWING, transport: 'sftp' });
  await expect(add()).rejects.toMatchObject({
    code: 'sftp-unavailable',
    message: expect.stringMatching(/SFTP service.*start-up files/),
  });
});
