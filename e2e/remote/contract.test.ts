// What every `Remote` promises, against a real server.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { answer } from '../../electron/engine/delta/answer.ts';
import { hashOfHashes, sha256 } from '../../electron/engine/hash.ts';
import { Meter } from '../../electron/engine/meter.ts';
import { openRemote } from '../../electron/engine/remote/open.ts';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { EMPTY_ROOT } from '../../electron/engine/tree/codec.ts';
import { Patterns } from '../../electron/engine/tree/patterns.ts';
import { Drafts } from '../../electron/engine/tree/trees.ts';
import { atRoot, walk } from '../../electron/engine/tree/walk.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { dice, write } from '../rig/trees.ts';

const { site } = useSite();
const WHEN = 1_600_000_000;

async function reach(transport, path: string) {
  const options = { sshConfig: site().sshConfig, acceptedHostKeys: site().at('accepted') };
  const connection = await connect({ host: 'studio' }, options);
  onTestFinished(() => connection.close());
  const meter = await Meter.during({ home: site().at('home') }, async (meter) => meter);
  return openRemote(connection, path, transport, meter);
}

/** Makes a tree from a script and some files, and scans it. */
async function scanned(transport, script: string, files = {}, request = {}) {
  const tree = fs.mkdtempSync(site().at('tree-'));
  for (const [name, data] of Object.entries(files)) write(tree, name, data);
  await bash(`umask 022; ${script}; find . -exec touch -h -d @${WHEN} {} + || true`, tree);
  const remote = await reach(transport, tree);
  const trees = new Drafts();
  async function look(known = EMPTY_ROOT, since = undefined) {
    const scan = await remote.scan({
      trees,
      known,
      since,
      excludes: new Patterns([]),
      maxPathBytes: 3000,
      ...request,
    });
    return {
      scan,
      items: Object.fromEntries([...walk(trees, atRoot(scan.root))].map((item) => [item.path, item])),
    };
  }
  return { tree, remote, look, ...(await look()) };
}

function want(file, ranges = [[0, file.entry.size]]) {
  const parts = [];
  const self = {
    file,
    ranges: ranges.map(([start, end]) => ({ start, end })),
    result: undefined,
    write: (data) => void parts.push(Buffer.from(data)),
    end: () => void (self.result = Buffer.concat(parts).toString('latin1')),
  };
  return self;
}

describe.each(TRANSPORTS)('a remote over %s', (transport) => {
  test('says whether the source is missing, a file, or unreadable', async () => {
    const { tree, remote } = await scanned(
      transport,
      'touch file; mkdir -m 0 locked; mkdir -m 444 unsearchable',
    );
    await remote.check();
    const causes = {
      nothing: /has no folder/,
      file: /is not a folder/,
      locked: /cannot read/,
      unsearchable: /cannot read/,
    };
    for (const [name, message] of Object.entries(causes))
      await expect((await reach(transport, `${tree}/${name}`)).check()).rejects.toThrow(message);
  });

  test('lists kinds, sizes, modes, owners, dates and link targets, in byte order, following no link', async () => {
    const script = String.raw`printf 12345 > b; chmod 4750 b; mkdir -p B/empty; ln -s B link; touch $'\xff' a.b; mkfifo pipe`;
    const { tree, scan, items } = await scanned(transport, script);
    const common = { uid: process.getuid(), gid: process.getgid(), mtime: BigInt(WHEN) * 10n ** 9n };
    expect(Object.keys(items)).toEqual(['', 'B', 'B/empty', 'a.b', 'b', 'link', '\xff']);
    expect(items.b.entry).toMatchObject({ ...common, kind: 'file', size: 5, mode: 0o4750, hash: undefined });
    expect(items.B.entry).toMatchObject({ ...common, kind: 'folder', mode: 0o755 });
    expect(items.link.entry).toMatchObject({ ...common, kind: 'link', target: 'B' });
    expect(scan).toMatchObject({ rootPath: tree, specials: ['pipe'], unread: [] });
    expect(`${scan.users[common.uid]}:${scan.groups[common.gid]}\n`).toBe(
      (await bash('stat -c %U:%G b', tree)).stdout,
    );
  });

  test('names what it cannot list or fit, and lists the rest', async () => {
    const script =
      'mkdir locked unsearchable; touch locked/a unsearchable/a fine name-too-long; chmod 0 locked; chmod 444 unsearchable';
    const { scan, items } = await scanned(transport, script, {}, { maxPathBytes: 12 });
    expect(Object.keys(items)).toEqual(['', 'fine', 'locked', 'unsearchable']);
    expect(scan.unread.map(({ path, cause }) => `${path} ${cause}`).sort()).toEqual([
      'locked unreadable',
      'name-too-long too-deep',
      'unsearchable unreadable',
    ]);
  });

  test('finds the same tree from any earlier one as from nothing', async () => {
    const roll = dice(1);
    const anyPath = () =>
      Array.from({ length: 1 + roll.below(3) }, () => roll.pick(['a', 'b', 'c'])).join('/');
    const seed = 'for at in {a,b,c}/{a,b,c}; do mkdir -p $at; touch $at/file{1..40}; done';
    const { tree, look, scan: first } = await scanned(transport, seed);
    let last = first;
    for (let round = 0; round < 12; round++) {
      const [one, other] = [anyPath(), anyPath()];
      const steps = [
        `mv ${one} ${other}`,
        `cp -a ${one} ${other}x`,
        `rm ${one}/file${1 + round}`,
        `mkdir -p ${other}`,
        `echo >> ${other}/file1`,
      ];
      await bash(`${roll.pick(steps)} || true; ${roll.pick(steps)} || true`, tree);
      last = (await look(last.root, roll.pick([last.clock, last.clock, '1', undefined]))).scan;
      expect(last.root.tree.shape).toBe((await look()).scan.root.tree.shape);
    }
    expect(last.root.tree.shape).not.toBe(first.root.tree.shape);
  });

  test('reads whole files and ranges, in any order, and proves them if it can compute', async () => {
    const large = dice(1).bytes(1_500_001);
    const { remote, items } = await scanned(transport, 'touch empty', {
      large,
      'a/small': 'small',
      z: 'last',
    });
    const ranges = [
      [1, 4],
      [4096, 1_200_000],
      [1_499_136, large.length],
    ];
    const wants = [
      want(items.z),
      want(items.large, ranges),
      want(items.empty, []),
      want(items['a/small'], []),
    ];
    const { misses, proofs } = await remote.read(wants, { prove: true });
    const pieces = ranges.map(([start, end]) => large.toString('latin1', start, end)).join('');
    expect(wants.map(({ result }) => sha256(result))).toEqual(['last', pieces, '', ''].map(sha256));
    expect(misses.size).toBe(0);
    const whole = hashOfHashes(['last', large, '', 'small'].map(sha256));
    expect(proofs.map(({ hash }) => hash)).toEqual(remote.computer ? [whole] : []);
  });

  test('reads past 4 GiB', async () => {
    const { remote, items } = await scanned(transport, 'truncate -s 5G disk; printf end >> disk');
    const tail = want(items.disk, [[5 * 2 ** 30 - 1, 5 * 2 ** 30 + 3]]);
    await remote.read([tail], { prove: false });
    expect([items.disk.entry.size, tail.result]).toEqual([5 * 2 ** 30 + 3, '\0end']);
  });

  test('says which files vanished, changed or cannot be read, and still reads and hashes the others', async () => {
    const names = ['gone', 'first', 'grown', 'locked', 'shrunk', 'last'];
    const { tree, remote, items } = await scanned(
      transport,
      'true',
      Object.fromEntries(names.map((name) => [name, name])),
    );
    await bash('rm gone; echo more >> grown; : > shrunk; chmod 0 locked', tree);
    const wants = names.map((name) => want(items[name]));
    const { misses } = await remote.read(wants, { prove: true });
    const expected = ['vanished', 'first', 'changed', 'unreadable', 'changed', 'last'];
    expect(wants.map((each) => misses.get(each) ?? each.result)).toEqual(expected);
    expect(await remote.hash(names.map((name) => items[name]))).toEqual(
      expected.map((result) => (names.includes(result) ? { hash: sha256(result) } : result)),
    );
  });

  test('looks again at a changed file, and then reads its new version', async () => {
    const { tree, remote, items } = await scanned(transport, 'true', {
      file: 'old',
      gone: 'old',
      linked: 'old',
    });
    await bash(`printf newer > file; touch -d @${WHEN + 5} file; rm gone; ln -sf file linked`, tree);
    const [entry, ...others] = await remote.refresh([items.file, items.gone, items.linked]);
    expect(others).toEqual(['vanished', 'vanished']);
    expect(await remote.hash([{ ...items.file, entry }])).toEqual([{ hash: sha256('newer') }]);
  });

  test('fails with a lost connection, and never hangs, when the link is cut in a read', async () => {
    const { remote, items } = await scanned(transport, 'true', { large: dice(1).bytes(3 << 20) });
    site().link.after(200_000, site().link.cut);
    await expect(remote.read([want(items.large)], { prove: true })).rejects.toMatchObject({
      code: 'connection-lost',
    });
  });
});

test('both transports find the same shape in one tree', async () => {
  const script = String.raw`mkdir -p a/b $'\xe9'; echo data > a/b/c; ln -s ../x a/link; chmod 2711 a`;
  const [one, other] = await Promise.all(TRANSPORTS.map((transport) => scanned(transport, script)));
  expect(one.scan.root.tree.shape).toBe(other.scan.root.tree.shape);
});

test('the helper hashes blocks and groups as this side does', async () => {
  const data = dice(1).bytes(1_300_001);
  const { remote, items } = await scanned('helper', 'true', { data, small: 'small' });
  const source = { size: data.length, read: async (at, length) => data.subarray(at, at + length) };
  const questions = [
    { blockSize: 1 << 19, width: 4, ranges: [{ start: 0, end: data.length }] },
    {
      blockSize: 256,
      width: 9,
      ranges: [
        { start: 7, end: 519 },
        { start: 1_299_000, end: data.length },
      ],
    },
  ];
  expect(
    await remote.computer.hashBlocks(questions.map((question) => ({ file: items.data, question }))),
  ).toEqual(await Promise.all(questions.map((question) => answer(source, question))));
  expect(await remote.computer.hashGroups([[items.small, items.data]])).toEqual([
    hashOfHashes(['small', data].map(sha256)),
  ]);
});
