import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listReplacedRuns } from '../../electron/engine/history/browse.ts';
import { openMirror } from '../../electron/engine/index.ts';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { put, shell } from '../rig/scene.ts';
import { ANN, BOB, CREW, GUEST, withAccounts } from './accounts.ts';

const { site, addMirror } = useSite();
let mirror: TestMirror;
let stop: () => Promise<void>;

beforeAll(async () => {
  stop = await withAccounts(site());
  mirror = await addMirror();
  for (const name of ['run.sh', 'locked/a', 'shared/b']) put(mirror.tree, name, name);
  shell(
    mirror.tree,
    `ln -s run.sh latest; chown -hR ${ANN}:${CREW} .; chmod 4755 run.sh; chmod 555 locked; chmod 2775 shared`,
  );
  await mirror.sync();
});
afterAll(() => stop());

const facts = (root: string) => String(shell(root, "find . -printf '%p %U:%G %m\\n' | LC_ALL=C sort"));

function folderOf(owner: number, folder: string) {
  fs.mkdirSync(folder);
  fs.chownSync(folder, owner, owner);
  return folder;
}

/** The source as an account that is not root can make it. */
const asMadeBy = (owner: number) =>
  facts(mirror.tree).replaceAll(`${ANN}:`, `${owner}:`).replace('4755', '755');

describe.each(TRANSPORTS)('by %s', (transport) => {
  test('another account gives groups and modes, and root can then give the owners, and take that back', async () => {
    const folder = path.join(folderOf(BOB, mirror.at(`bob-${transport}`)), 'film');
    const { shortfalls, failed } = await mirror.restore(`bob@crew:${folder}`, { transport });
    expect(failed).toEqual([]);
    expect(shortfalls.find(({ kind }) => kind === 'owner').count).toBe(7);
    expect(facts(folder)).toBe(asMadeBy(BOB));

    const kept = listReplacedRuns(mirror.home, 'film');
    const inVain = await mirror.restore(`bob@crew:${folder}`, { transport, overwrite: true });
    expect([inVain.replaced, listReplacedRuns(mirror.home, 'film')]).toEqual([null, kept]);

    const asRoot = (options = {}) => mirror.restore(`crew:${folder}`, { transport, ...options });
    expect(await asRoot()).toMatchObject({ otherOwners: 7, replaced: null });
    const { reset, replaced } = await asRoot({ overwrite: true });
    expect([reset, facts(folder)]).toEqual([7, facts(mirror.tree)]);
    await asRoot({ overwrite: true, at: replaced.id });
    expect(facts(folder)).toBe(asMadeBy(BOB));
  });

  test('a folder that the account may not write to is listed, and does not stop the rest', async () => {
    const folder = mirror.at(`ann-${transport}`);
    shell(mirror.at(), `mkdir -p ${folder}/locked ${folder}/shared; chmod 777 ${folder}/shared`);
    expect(
      await mirror.restore(`bob@crew:${folder}`, { transport, paths: ['locked', 'shared'] }),
    ).toMatchObject({
      failed: [{ path: 'locked/a', detail: 'permission denied' }],
      proof: { files: 1, unproved: [] },
    });
  });
});

test('a chroot, which has no names for accounts, keeps their groups over a second run', async () => {
  const folder = path.join(folderOf(GUEST, site().at('accounts/jail/up')), 'film');
  const named = await addMirror({ source: `crew:${mirror.tree}` });
  await named.sync();
  await named.restore('guest@crew:/up/film', { paths: ['shared'] });
  fs.chownSync(folder, GUEST, GUEST);
  expect(await named.restore('guest@crew:/up/film')).toMatchObject({ transport: 'sftp', failed: [] });
  expect(facts(folder)).toBe(asMadeBy(GUEST).replace(`:${CREW}`, `:${GUEST}`));
});

test('a carried mirror that this account may not read is not taken for something else', async () => {
  const context = { home: mirror.at('rescue') };
  process.seteuid(BOB);
  const opening = openMirror({ folder: mirror.folder }, context);
  process.seteuid(0);
  await expect(opening).rejects.toThrow(/may not read .* as the folder's owner/);
});
