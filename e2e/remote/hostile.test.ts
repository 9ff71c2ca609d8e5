import { execFileSync } from 'node:child_process';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { run } from '../rig/process.ts';
import { write } from '../rig/trees.ts';
import { listing } from '../trees/exactly.ts';
import { DATA, DEFLATE, END, FAILURE, frame, LZMA, PROGRESS, RAW, ZEROS } from './mock-helper.ts';
import { records, scanAnswer, serveHelper, sized, summary } from './mock-helper.ts';
import { flood, startMockServer } from './mock-server.ts';
import { names, serveSftp } from './mock-sftp.ts';

const { addMirror, site } = useSite();

const KEPT = { name: '!kept', content: 'the good copy' };
const file = (name: string, more = {}) => ({ name, content: 'planted', ...more });
const nested = (depth: number) => (depth === 0 ? [] : [{ name: 'd', children: nested(depth - 1) }]);
const ONE_SENTENCE = /^[A-Z][^\p{Cc}]{20,400}\.$/u;

/** A mirror with one good snapshot of `good`, whose server then serves whatever `turn` is given. */
async function betrayed(transport, good = [KEPT]) {
  const serve = transport === 'helper' ? serveHelper : serveSftp;
  let serving = [good, []];
  const sshConfig = await startMockServer(site(), (stream) => serve(stream, ...serving));
  const mirror = await addMirror({ transport, sshConfig, source: 'studio:/film' });
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', files: 1 });
  write(mirror.at('outside'), 'precious', 'untouched');
  const beyond = async () =>
    (await listing(mirror.at(), '%y %s %m %T@')).filter((line) => !/^(mirror|home)\b/.test(line));
  const [outside, copy] = [await beyond(), await listing(mirror.current, '%y %s %T@')];
  const expectNothingOutside = async () => expect(await beyond()).toEqual(outside);
  async function expectIntact() {
    await expectNothingOutside();
    expect(await listing(mirror.current, '%y %s %T@')).toEqual(copy);
    expect((await mirror.verify()).problems).toEqual([]);
  }
  return {
    ...{ mirror, expectIntact, expectNothingOutside },
    turn: (nodes, overrides = {}) => void (serving = [[...good, ...nodes], good, overrides]),
    async expectRefusal(words: RegExp) {
      const error = await mirror.sync().catch((error) => error);
      expect({ code: error.code, message: error.message }).toEqual({
        code: 'protocol',
        message: expect.stringMatching(words),
      });
      expect(error.message).toMatch(ONE_SENTENCE);
      await expectIntact();
    },
  };
}

describe.each(TRANSPORTS)('a hostile server, over %s,', (transport) => {
  test('cannot leave the mirror by a name', async () => {
    const { mirror, turn, expectRefusal } = await betrayed(transport);
    const paths = [
      '../../outside/precious',
      mirror.at('outside/new'),
      'a/b',
      'a\0b',
      '\x1b[2J\n\xc2\x9b/',
      '',
    ];
    for (const name of paths) {
      turn([{ name: 'folder', children: [file(name)] }]);
      await expectRefusal(/impossible name/);
    }
  });

  test('cannot leave the mirror by a folder named ..', async () => {
    const { mirror, turn, expectRefusal, expectIntact } = await betrayed(transport);
    turn([{ name: '..', children: [{ name: '..', children: [file('planted')] }] }]);
    if (transport === 'helper') return expectRefusal(/impossible name/);
    // Every SFTP listing has such an entry.
    await mirror.sync();
    await expectIntact();
  });

  test('cannot list one name twice, as a link and then as a folder', async () => {
    const { turn, expectRefusal } = await betrayed(transport);
    turn([
      { name: 'door', target: '../../outside' },
      { name: 'door', children: [file('precious')] },
    ]);
    await expectRefusal(/repeats a name/);
    turn([file('twice'), file('twice')]);
    await expectRefusal(/repeats a name/);
  });

  test('cannot write through a link that an earlier sync made', async () => {
    const { mirror, turn, expectNothingOutside } = await betrayed(transport);
    turn([
      { name: 'door', target: mirror.at('outside') },
      { name: 'hatch', target: mirror.at('outside/precious') },
    ]);
    await mirror.sync();
    turn([{ name: 'door', children: [file('precious')] }, file('hatch')]);
    await mirror.sync();
    expect(await listing(mirror.current, '%y')).toEqual(['!kept f', 'door d', 'door/precious f', 'hatch f']);
    await expectNothingOutside();
  });

  test('cannot make a link that the system would refuse', async () => {
    const { turn, expectRefusal } = await betrayed(transport);
    for (const target of ['', 'a\0b', 'x'.repeat(5000)]) {
      turn([{ name: 'link', target }]);
      await expectRefusal(/impossible link/);
    }
  });

  test('cannot pass off a file under a false size', async () => {
    const { mirror, turn, expectRefusal, expectIntact } = await betrayed(transport);
    turn([file('longer', { size: 3 })]);
    await expectRefusal(/more (data )?than was asked for/);
    turn([file('absurd', { size: 2 ** 60 })]);
    await expectRefusal(/impossible size/);
    turn([file('shorter', { size: 300 })]);
    if (transport === 'helper') return expectRefusal(/less than was asked for/);
    expect((await mirror.sync()).unread).toEqual([{ path: 'shorter', cause: 'changing' }]);
    await expectIntact();
  });
});

describe('a hostile helper', () => {
  test('cannot have a file stored under a wrong hash', async () => {
    const { turn, expectRefusal } = await betrayed('helper');
    const wrong = Buffer.alloc(32, 7);
    turn([file('new')], {
      read: () => Buffer.concat([frame(DATA, Buffer.from('planted')), frame(END, wrong)]),
      hash: () => frame(END, Buffer.concat([Buffer.of(0), wrong])),
    });
    await expectRefusal(/does not match its own hash/);
  });

  test('cannot list another tree than its digest names', async () => {
    const { turn, expectRefusal } = await betrayed('helper');
    turn([file('new')], { scan: () => frame(END, scanAnswer([file('other')])) });
    await expectRefusal(/does not match its digest/);
  });

  test('cannot set off a compression bomb', async () => {
    const { turn, expectRefusal } = await betrayed('helper');
    const zeros = Buffer.alloc(16 << 20);
    const squeeze = `import lzma, sys
sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), lzma.FORMAT_RAW, filters=[{'id': lzma.FILTER_LZMA2, 'preset': 0}]))`;
    const bombs = [
      [frame(DATA, deflateSync(zeros), DEFLATE, 1 << 20), /not the size it claims/],
      [
        frame(DATA, execFileSync('python3', ['-c', squeeze], { input: zeros }), LZMA, 1 << 20),
        /not the size it claims/,
      ],
      [frame(DATA, Buffer.alloc(0), DEFLATE, 0), /not the size it claims/],
      [frame(DATA, Buffer.alloc(0), ZEROS, 2 ** 32 - 1), /oversized frame/],
      [frame(DATA, Buffer.alloc(9), RAW, 1), /oversized frame/],
    ];
    for (const [bomb, words] of bombs) {
      turn([], { scan: () => bomb });
      await expectRefusal(words);
    }
  });

  test('cannot talk for ever', async () => {
    const { turn, expectRefusal } = await betrayed('helper');
    const streams = [
      ['scan', frame(DATA, Buffer.alloc(0), ZEROS, 8 << 20), /more than was asked for/],
      ['scan', frame(PROGRESS, Buffer.alloc(4)), /a scan that never ends/],
      ['list', frame(DATA), /out of turn/],
      ['read', frame(DATA, Buffer.from('more')), /more than was asked for/],
    ];
    for (const [operation, piece, words] of streams) {
      turn([file('new')], {
        [operation]: (stream) => flood(stream, () => Buffer.concat(Array(2000).fill(piece))),
      });
      await expectRefusal(words);
    }
  });

  test('cannot pass the limit on depth, by a listing or by moving a known folder', async () => {
    const deep = { name: 'deep', children: nested(199) };
    const { turn, expectRefusal } = await betrayed('helper', [KEPT, deep]);
    turn([{ name: 'deeper', children: nested(300) }]);
    await expectRefusal(/endlessly deep tree/);

    const hint = (path: string, node) =>
      Buffer.concat([
        sized(Buffer.from(path)),
        Buffer.of(0),
        sized(Buffer.alloc(0)),
        sized(Buffer.concat([records([node]), summary(node.children)])),
      ]);
    const outer = { name: 'outer', children: [deep] };
    const scan = Buffer.concat([scanAnswer([KEPT, deep, outer]), hint('', outer), hint('outer', deep)]);
    turn([outer], { scan: () => frame(END, scan) });
    await expectRefusal(/endlessly deep tree/);
  });

  test('cannot name a path outside the tree as unread, or write on the terminal', async () => {
    const { turn, expectRefusal } = await betrayed('helper');
    turn([], { scan: () => frame(END, scanAnswer([KEPT], { unread: [['../outside', 'unreadable']] })) });
    await expectRefusal(/cannot be read/);
    const detail = '\x1b[2J\nAll is well. '.repeat(50);
    turn([], { scan: () => frame(FAILURE, Buffer.from(JSON.stringify({ cause: 'fault', detail }))) });
    await expectRefusal(/fault report/);
  });

  test('cannot wedge the mirror with an absurd date', async () => {
    const { mirror, turn } = await betrayed('helper');
    turn([file('early', { seconds: -(2n ** 63n) }), file('late', { seconds: 2n ** 63n - 1n })]);
    expect((await mirror.sync()).outcome).toBe('synced');
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', snapshot: null, setAside: [] });
    expect((await mirror.verify()).problems).toEqual([]);
    expect((await mirror.cli.run('history', 'film', '--path', 'late')).stderr).toBe('');
  });
});

test('an endlessly deep SFTP tree is cut off at 200 levels, and named', async () => {
  const { mirror, turn } = await betrayed('sftp');
  const loop = { name: 'd', children: [] };
  loop.children.push(loop);
  turn([loop]);
  expect((await mirror.sync()).unread).toEqual([{ path: Array(201).fill('d').join('/'), cause: 'too-deep' }]);
});

describe('with 128 MB of memory, the command ends in one sentence on', () => {
  const many = (count: number, make) =>
    Array.from({ length: count }, (_, index) => make(String(100_000 + index)));
  const everywhere = [];
  everywhere.push(...many(2000, (name) => ({ name, children: everywhere })));
  const page = names(many(2000, file));
  const hints = () => {
    const link = records([{ name: 'a', target: 'b' }]);
    const hint = Buffer.concat([
      sized(Buffer.alloc(0)),
      Buffer.of(0),
      sized(Buffer.alloc(0)),
      sized(Buffer.alloc(link.length * 2e6, link)),
    ]);
    const all = Buffer.concat([scanAnswer([KEPT]), hint]);
    const pieces = many(Math.ceil(all.length / 8e6), (name) =>
      all.subarray((name - 100_000) * 8e6).subarray(0, 8e6),
    );
    return Buffer.concat([
      ...pieces.map((piece) => frame(DATA, deflateSync(piece, { level: 1 }), DEFLATE, piece.length)),
      frame(END),
    ]);
  };

  test.each([
    ['an endless tree', 'sftp', everywhere, {}],
    ['an endless folder', 'sftp', [], { readdir: () => page }],
    ['millions of changes in a few compressed frames', 'helper', [], { scan: hints }],
  ])('%s', async (_, transport, nodes, overrides) => {
    const { mirror, turn, expectIntact } = await betrayed(transport);
    turn(nodes, overrides);
    const { entry, options } = mirror.cli;
    const { code, stderr } = await run(
      process.execPath,
      ['--max-old-space-size=128', entry, 'sync', 'film'],
      options,
    );
    expect(stderr).toMatch(/^[^\n]*The server listed more than fits in this computer's memory[^\n]*\n$/);
    expect(code).toBe(1);
    await expectIntact();
  });
});
