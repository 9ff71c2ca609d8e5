import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ensureOwnKey } from '../../electron/engine/reach/own-key.ts';
import { installKey } from '../../electron/engine/setup/key/install.ts';
import { subjectOf } from '../../electron/engine/setup/subject.ts';
import { openServerRoom, type ServerOptions } from '../servers/server.ts';

let room: Awaited<ReturnType<typeof openServerRoom>>;
beforeAll(async () => void (room = await openServerRoom()));
afterAll(() => room.close());

async function serve(options: ServerOptions) {
  const server = await room.open(options);
  const home = server.at('settings');
  const subject = subjectOf(home, { server: 'studio', sshConfig: server.sshConfig });
  const keys = () => fs.readFileSync(`${server.home}/.ssh/authorized_keys`, 'utf8');
  return { ...server, keys, line: ensureOwnKey(home).line, install: () => installKey(subject, { home }) };
}

// sshd wants every folder above a chroot to be root's alone, which the temporary folder is not.
const chroot = (start: string, ...more: string[]) => ({
  mounts: 'mount --bind "$HOME" /media',
  sshd: ['ChrootDirectory /media', `ForceCommand internal-sftp -d ${start}`, 'MaxSessions 1', ...more],
  files: { 'work/cut.edl': 'final' },
});

test.each([
  ['Dropbear', { dropbear: true }],
  ['a chroot that is the home', chroot('/', 'AuthorizedKeysFile /media/.ssh/authorized_keys')],
])('a key is set up on %s', async (_kind, options) => {
  const { keys, line, install } = await serve(options);
  const before = keys();
  expect([(await install()).added, (await install()).added]).toEqual([true, false]);
  expect(keys()).toBe(`${before}${line}\n`);
});

test("in a chroot where sshd does not look, nothing is left among the account's work", async () => {
  const { home, install } = await serve(chroot('/work'));
  await expect(install()).rejects.toThrow(/has been removed.*lifeboat key show/);
  expect(fs.readdirSync(`${home}/work`)).toEqual(['cut.edl']);
});
