import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { describe, expect, test } from 'vitest';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { reading } from '../../electron/engine/store/reader.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { differences } from '../rig/trees.ts';
import { bytesOnDisk, change, expectExact, expectSettled, listing, ODD_NAMES, restored } from './exactly.ts';

const { addMirror } = useSite();

describe.each(TRANSPORTS)('over %s', (transport) => {
  async function mirrorOf(script: string) {
    const mirror = await addMirror({ transport });
    await change(mirror, script);
    return mirror;
  }

  test('odd names, 255-byte names and twins arrive, change, verify and restore exactly', async () => {
    const mirror = await mirrorOf(`${ODD_NAMES}\nln -s $'files/latin\\xe9' $'link\\xff'`);
    await expectExact(mirror);
    await change(mirror, 'for file in files/*; do echo more >> "$file"; done; mv folders $\'moved\\n\\xfd\'');
    await expectExact(mirror);
  });

  test('a file, a folder and a link trade places, and every snapshot restores', async () => {
    const mirror = await mirrorOf('mkdir ../outside; echo steady > steady');
    const make = {
      file: (name) => `echo ${name} > ${name}`,
      folder: (name) => `mkdir -p ${name}/inner; echo ${name} > ${name}/inner/file`,
      link: (name) => `ln -s ../outside ${name}`,
    };
    for (const [index, kinds] of ['file folder link', 'folder link file', 'file folder link'].entries()) {
      const script = kinds.split(' ').map((kind, place) => make[kind](`place${place}`));
      await change(mirror, `rm -rf place?; ${script.join('; ')}`);
      await bash(`cp -a tree was-${index + 1}`, mirror.at());
      await expectExact(mirror);
    }
    for (const number of [1, 2])
      expect(differences(mirror.at(`was-${number}`), await restored(mirror, { at: `s${number}` }))).toEqual(
        [],
      );
    expect(fs.readdirSync(mirror.at('outside'))).toEqual([]);
  });

  test('read-only folders arrive, change, move and go', async () => {
    const lock = 'chmod -R a-w .';
    const mirror = await mirrorOf(
      `mkdir -p a/b c d; for at in a a/b c d; do echo $at > $at/file; done; ${lock}`,
    );
    await expectExact(mirror);
    await change(
      mirror,
      `chmod -R u+w .; echo more >> a/b/file; echo new > a/new; mv c a/c; rm -r d; ${lock}`,
    );
    await expectExact(mirror);
  });

  test('dates before 1970, after 2038 and after 2106 are kept', async () => {
    const dates = [
      '1902-01-01',
      '1969-12-31 23:59:59',
      '1970-01-01',
      '2038-01-20',
      '2106-02-08',
      '2300-01-01',
    ];
    const make = (date, index) =>
      `echo ${index} > file${index}; mkdir folder${index}; ln -s x link${index}; touch -h -d '${date} UTC' *${index}`;
    const mirror = await mirrorOf(dates.map(make).join('\n'));
    const target = await expectExact(mirror);
    for (const copy of [mirror.current, target])
      expect(await listing(copy, '%T@')).toEqual(await listing(mirror.tree, '%T@'));
  });

  test('a sparse file stays sparse in the mirror, in history and in a restore', async () => {
    const mirror = await mirrorOf(
      'echo start > disk; truncate -s 6M disk; echo middle >> disk; truncate -s 12M disk',
    );
    const target = await expectExact(mirror);
    await change(mirror, 'echo end >> disk');
    await mirror.sync();
    expect(mirror.differences()).toEqual([]);
    for (const copy of [mirror.current, target, await restored(mirror, { at: 's1' })])
      expect(bytesOnDisk(`${copy}/disk`)).toBeLessThan(100_000);
    expect(parseInt((await bash('du -sk .lifeboat/history', mirror.folder)).stdout)).toBeLessThan(200);
  });

  test('owners and set-id bits are restored, and no set-id bit is set in the mirror', async () => {
    const mirror = await mirrorOf(`echo run > tool; echo other > theirs; mkdir shared
      if [ $EUID = 0 ]; then chown 4000000000:4321 theirs; fi; chmod 644 theirs; chmod 6755 tool; chmod 3775 shared`);
    const target = await expectExact(mirror);
    expect(await listing(target, '%m %U %G')).toEqual(await listing(mirror.tree, '%m %U %G'));
    expect(await listing(mirror.current, '%m')).toEqual(['shared 775', 'theirs 644', 'tool 755']);
    const { users } = await reading(layoutOf(mirror.folder), async (catalog) => catalog.head());
    expect(users[process.getuid()]).toBe(os.userInfo().username);
    expect((await bash('find . -perm /6000', mirror.folder)).stdout).toBe('');
  });

  test('sockets and pipes are skipped with a note, and links that lead out are pointed out', async () => {
    const mirror = await mirrorOf(`mkdir in; mkfifo in/pipe; echo data > file
      ln -s ../file in/near; ln -s ../../home in/far; ln -s /etc absolute; ln -s loop loop; ln -s ..dots dots`);
    const server = net.createServer().listen(`${mirror.tree}/socket`);
    await once(server, 'listening');
    const { outcome, notes } = await mirror.sync().finally(() => server.close());
    expect(outcome).toBe('synced');
    expect(notes.map(({ kind, path }) => `${kind} ${path}`).sort()).toEqual([
      'outward-link absolute',
      'outward-link in/far',
      'special-file in/pipe',
      'special-file socket',
    ]);
    expect(mirror.differences()).toEqual([]);
  });

  test('200 levels arrive, and what lies deeper is named', async () => {
    const deepest = Array(200).fill('d').join('/');
    const mirror = await mirrorOf(
      `mkdir -p ${deepest}; echo fits > ${deepest}x; echo deep > ${deepest}/file`,
    );
    const unread = [{ path: `${deepest}/file`, cause: 'too-deep' }];
    expect(await mirror.sync()).toMatchObject({ outcome: 'incomplete', unread });
    expect(mirror.differences()).toEqual([`${deepest}/file: missing`]);
  });

  test('a path too long for the system is named, never silently left out', async () => {
    const mirror = await addMirror({ transport });
    // Folders of 250 bytes, so that the one that passes the limit does so in a single step.
    await bash(
      `echo top > top; name=$(printf 'n%.0s' {1..250}); for _ in {1..18}; do mkdir $name; cd $name; done`,
      mirror.tree,
    );
    const { outcome, unread } = await mirror.sync();
    expect([outcome, unread.map(({ cause }) => cause)]).toEqual(['incomplete', ['too-deep']]);
    expect((await mirror.verify()).problems).toEqual([]);
  });
});

test('hard links are separate files in the mirror, and one file again in a restore', async () => {
  const mirror = await addMirror({ transport: 'helper' });
  await change(mirror, 'mkdir sub; echo same > one; ln one sub/two; cp -p one copy');
  const links = async (root) => (await listing(root, '%y%n')).filter((line) => / f/.test(line));
  expect(await links(await expectExact(mirror))).toEqual(['copy f1', 'one f2', 'sub/two f2']);
  expect(await links(mirror.current)).toEqual(['copy f1', 'one f1', 'sub/two f1']);
  await change(mirror, 'echo more >> one');
  await expectExact(mirror);
});

test('the helper keeps dates to the microsecond, on both sides of 1970', async () => {
  const mirror = await addMirror({ transport: 'helper' });
  const dates = [
    '-0.5',
    '-1.000001',
    '-1000000000.999999',
    '-86400.123457',
    '1700000000.999999',
    '4000000000.000001',
  ];
  await change(mirror, dates.map((date, index) => `touch -d @${date} ${index}`).join('\n'));
  await mirror.sync();
  await expectSettled(mirror);
  const microseconds = async (root) =>
    (await listing(root, '%T+')).map((line) => line.replace(/(\.\d{6})\d+$/, '$1'));
  for (const copy of [mirror.current, await restored(mirror)])
    expect(await microseconds(copy)).toEqual(await microseconds(mirror.tree));
});

test('a sparse file over 4 GiB arrives for a few kilobytes, and stays sparse', async () => {
  const mirror = await addMirror({ transport: 'helper' });
  await change(mirror, 'echo start > disk; truncate -s 4097M disk; echo end >> disk');
  const size = 4097 * 2 ** 20 + 4;
  const report = await mirror.sync();
  expect(report).toMatchObject({ outcome: 'synced', bytes: size });
  expect(report.wireBytes).toBeLessThan(400_000);
  // A restore checks the mirror's file against the server's hash, so this one pass reads both back.
  for (const copy of [mirror.current, await restored(mirror)]) {
    expect(fs.statSync(`${copy}/disk`).size).toBe(size);
    expect(bytesOnDisk(`${copy}/disk`)).toBeLessThan(100_000);
    expect((await bash('head -c 6 disk; tail -c 4 disk', copy)).stdout).toBe('start\nend\n');
  }
});
