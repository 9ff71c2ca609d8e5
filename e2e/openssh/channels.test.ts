import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FULL_SPEED } from '../../electron/engine/ssh/pace/pacer.ts';
import { openSite } from '../rig/site.ts';
import { dice } from '../rig/trees.ts';
import { exec, expectToWork } from '../ssh/dial.ts';
import { forEachClient, sharedSite } from './clients.ts';

const SFTP_INIT = Buffer.from([0, 0, 0, 5, 1, 0, 0, 0, 3]);
const SFTP_VERSION = 2;

const site = sharedSite(() => openSite({ sshd: ['RekeyLimit 2M'] }));
const single = sharedSite(() => openSite({ sshd: ['MaxSessions 1', 'Subsystem other /bin/true'] }));
const closed = sharedSite(() => openSite({ sshd: ['MaxSessions 0'] }));

forEachClient(({ dial }) => {
  test('a command carries bytes both ways through a change of keys, and they are counted', async () => {
    site.link.reset();
    const connection = await dial(site);
    const { stream, finished } = await exec(connection, 'cat');
    const data = dice('channels').bytes(5_000_000);
    stream.end(data);
    expect((await buffer(stream)).equals(data)).toBe(true);
    expect(await finished).toEqual({ code: 0, stderr: '' });
    expect(connection.wireBytes() / site.link.total()).toBeCloseTo(1, 1);
    expect(connection.failure()).toBeUndefined();
  });

  test('a command finishes though nobody reads it, beside SFTP', async () => {
    const connection = await dial(site);
    const sftp = await connection.sftp();
    const command = 'echo unread; head -c 300000 /dev/zero >&2; printf last >&2; exit 255';
    const { stream, finished } = await exec(connection, command);
    expect(await finished).toEqual({ code: 255, stderr: 'last'.padStart(4096, '\0') });
    stream.write('too late');
    expect(await text(stream)).toBe('unread\n');
    sftp.stream.write(SFTP_INIT);
    expect((await once(sftp.stream, 'data'))[0][4]).toBe(SFTP_VERSION);
  });

  test('what a server refuses resolves undefined, and one session follows another', async () => {
    const connection = await dial(single);
    const first = await exec(connection, 'cat');
    first.close();
    await first.finished;
    expect(await connection.sftp()).toBeUndefined();
    await expectToWork(connection);
    expect(await (await dial(closed)).exec('true')).toBeUndefined();
  });

  test('a limit holds back what is read, until it is lifted', async () => {
    const connection = await dial(site);
    connection.setPace({ limit: 5000, backOff: false });
    const { stream } = await exec(connection, 'head -c 3000000 /dev/zero');
    const [first] = await once(stream, 'data');
    expect(first.length).toBeLessThan(5000);
    const rest = buffer(stream.pause());
    connection.setPace(FULL_SPEED);
    expect(first.length + (await rest).length).toBe(3_000_000);
  });

  test('a limit lets bytes through both ways', async () => {
    const connection = await dial(site);
    connection.setPace({ limit: 2_000_000, backOff: true });
    const { stream } = await exec(connection, 'cat');
    stream.end(Buffer.alloc(30_000));
    expect((await buffer(stream)).length).toBe(30_000);
  });

  test.each([
    ['is cut', 'connection-lost', (link) => link.cut()],
    ['is given up', 'cancelled', (_, stop) => stop.abort()],
  ])('when the link %s, streams end and calls reject', async (_, code, fault) => {
    const stop = new AbortController();
    const connection = await dial(site, [], { signal: stop.signal });
    const { stream, finished } = await exec(connection, 'cat /dev/zero');
    site.link.after(300_000, () => fault(site.link, stop));
    await once(stream.resume(), 'end');
    expect(connection.failure()).toMatchObject({ code });
    expect((await finished).code).toBeNull();
    stream.write('into the void');
    await expect(connection.sftp()).rejects.toBe(connection.failure());
  });

  test('closing ends the channels, and is no failure', async () => {
    const connection = await dial(site);
    const { stream, finished } = await exec(connection, 'cat');
    connection.close();
    expect([await text(stream), (await finished).code, connection.failure()]).toEqual(['', null, undefined]);
    await expect(connection.exec('true')).rejects.toMatchObject({ code: 'cancelled' });
  });
});
