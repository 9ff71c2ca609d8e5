import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bash, run } from './process.ts';
import { openSite, type Site } from './site.ts';
import { dice, differences, film, write } from './trees.ts';

let site: Site;
let sftpSite: Site;
beforeAll(async () => {
  [site, sftpSite] = await Promise.all([openSite(), openSite({ sftpOnly: true })]);
});
afterAll(() => Promise.all([site.close(), sftpSite.close()]));

const ssh = (to: Site, command: string) => run('ssh', ['-F', to.sshConfig, 'studio', command]);
const download = (from: Site, file: string) =>
  run('sftp', ['-F', from.sshConfig, `studio:${file}`, from.at('downloaded')]);

describe('a file of mode 000', () => {
  const lock = (where: Site) => {
    const file = write(where.tree, 'locked', 'secret');
    fs.chmodSync(file, 0);
    return file;
  };

  test('cannot be read by the client or a session (as root, run the tests through `npm test`)', async () => {
    const file = lock(site);
    expect(() => fs.readFileSync(file)).toThrow(/EACCES/);
    expect((await run('cat', [file])).code).toBe(1);
    expect(await ssh(site, `LC_ALL=C cat ${file}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Permission denied'),
    });
  });

  test('cannot be read over SFTP', async () => {
    expect((await download(sftpSite, lock(sftpSite))).stderr).toContain('Permission denied');
  });
});

test('an SFTP-only site serves files and runs no command', async () => {
  expect((await ssh(sftpSite, 'echo ran')).stdout).not.toContain('ran');
  await download(sftpSite, write(sftpSite.tree, 'open', 'content'));
  expect(fs.readFileSync(sftpSite.at('downloaded'), 'utf8')).toBe('content');
});

test('the link counts bytes, and can be cut in mid-transfer', async () => {
  site.link.reset();
  site.link.after(500_000, site.link.cut);
  const { code } = await ssh(site, 'head -c 50000000 /dev/zero');
  expect(code).toBe(255);
  expect(site.link.total()).toBeGreaterThanOrEqual(500_000);
  expect(site.link.total()).toBeLessThan(1_000_000);
});

test('differences names each way in which a copy can be wrong', async () => {
  film(site.at('a'), dice('rig'), 30);
  await bash(
    `cd a; mkdir folder; ln -s one link; touch gone kind mode time $'odd\\xfe'; echo one > content
     cp -a . ../b; mkfifo pipe`,
    site.at(),
  );
  expect(differences(site.at('a'), site.at('b'))).toEqual([]);

  await bash(
    `rm gone kind; mkdir kind; touch folder/new; ln -sfn two link; chmod 500 mode; touch -t 200101010000 time
     echo two > content; touch -r ../a/content content; mv $'odd\\xfe' $'odd\\xff'`,
    site.at('b'),
  );
  expect(differences(site.at('a'), site.at('b'))).toEqual([
    'content: content',
    'folder/new: extra',
    'gone: missing',
    'kind: kind',
    'link: target',
    'mode: mode',
    'odd\ufffd: missing',
    'odd\ufffd: extra',
    'time: time',
  ]);
});
