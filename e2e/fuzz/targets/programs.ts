// Recorded requests, spoiled and played to the Python programs that only read.
import assert from 'node:assert';
import fs from 'node:fs';
import { Readable } from 'node:stream';
import { PUT } from '../../../electron/engine/fleet/put.ts';
import { sha256 } from '../../../electron/engine/hash.ts';
import { bootstrap, HELPER } from '../../../electron/engine/remote/helper/launch.ts';
import { OPERATIONS } from '../../../electron/engine/remote/helper/session.ts';
import { Patterns } from '../../../electron/engine/tree/patterns.ts';
import type { Target } from '../cases.ts';
import { spoilBody } from '../meddling.ts';
import type { Mutator } from '../mutator.ts';
import { clear, fence } from '../oracle.ts';
import { converse } from '../programs.ts';
import { syncsIn } from '../recordings.ts';
import { SECRET } from '../scene.ts';
import { framesIn, GREETING, type Message, packRequest } from '../wire.ts';

const DETOURS = ['/out', '/out/', '/../outside', '/shots/../out', '//./out/.', '/shots'];
const GIVEAWAYS = [Buffer.from(SECRET), Buffer.from(sha256(SECRET), 'hex'), Buffer.from('secret')];

async function conversations(folder: string): Promise<Message[][]> {
  const recorded = (await syncsIn(folder)).map(({ heard }) => heard.request);
  const [open, scan] = recorded[0];
  const { rules } = new Patterns(['*.tmp', '!/shots/**/take [0-3]', 'cache/']);
  const withJson = (operation: string, value: object) => ({
    operation,
    body: Buffer.from(JSON.stringify(value)),
  });
  const watch = withJson('watch', {
    excludes: rules,
    scratch: rules,
    spared: rules,
    maxWatches: 100,
    maxDepth: 200,
  });
  const picky = withJson('scan', { ...JSON.parse(scan.body), excludes: rules });
  const byFile = ['refresh', 'hash'].map((operation) => ({ operation, body: Buffer.of(0, 2, 4, 3) }));
  return [...recorded, [open, watch], [open, picky, ...byFile]];
}

/** An unconfined helper may open any root, so there the first request is `spared`. */
function spoil(requests: Message[], mutate: Mutator, spared: number) {
  const { below, pick } = mutate.roll;
  const chosen = mutate.isIdle ? -1 : spared + below(requests.length - spared);
  const packed = requests.map((request, index) => {
    if (index !== chosen) return packRequest(request);
    mutate.note(`in request ${index}`, request.operation);
    if (mutate.oneIn(10)) return mutate.bytes(packRequest(request, mutate.oneIn(2)));
    if (mutate.oneIn(10)) return packRequest({ ...pick(requests), operation: pick([...OPERATIONS]) });
    return packRequest({ ...request, body: spoilBody(request, mutate) }, mutate.oneIn(2));
  });
  return Buffer.concat([Buffer.from(GREETING), ...packed]);
}

/** The answer is whole frames, gives away nothing from outside the tree, and comes with no write. */
async function play(folder: string, ...conversation: Parameters<typeof converse>) {
  const checkFence = fence(folder, ['mirror', 'home']);
  const { stdout, stderr } = await converse(...conversation);
  checkFence();
  for await (const { kind, body } of framesIn(Readable.from([stdout]))) {
    if (kind === 'failure') {
      const { cause, detail } = JSON.parse(body.toString());
      assert.doesNotMatch(detail, /MemoryError/, 'a few bytes asked for all the memory');
      assert(detail.length <= 2000, 'the failure is too long for the client to read');
      return `${cause}: ${detail.replace(/\(.*/s, '')}`;
    }
    assert(!GIVEAWAYS.some((giveaway) => body.includes(giveaway)), 'something outside the tree was read');
  }
  return stderr || undefined;
}

export const helperRequests: Target<Message[]> = {
  quick: 30,
  long: 1500,
  samples: conversations,
  run: (requests, mutate, folder) => play(folder, spoil(requests, mutate, 1), 'helper'),
};

export const confinedRequests: Target<Message[]> = {
  quick: 20,
  long: 1000,
  samples: conversations,
  run([open, ...rest], mutate, folder) {
    const root = `${folder}/tree${mutate.oneIn(6) ? mutate.roll.pick(DETOURS) : ''}`;
    const asked = {
      ...open,
      body: Buffer.from(JSON.stringify({ ...JSON.parse(open.body.toString()), root })),
    };
    return play(
      folder,
      spoil([asked, ...rest], mutate, 0),
      'confined',
      [`tree=${folder}/tree`],
      bootstrap(HELPER),
    );
  },
};

export const confinedReports: Target<string> = {
  quick: 12,
  long: 500,
  samples: (folder) => [`LIFEBOAT REPORT 1\n${folder}/fleet\nlaptop.json\n13\n{"format": 1}`],
  async run(sample, mutate, folder) {
    const terms = [`tree=${folder}/tree`, `reports=${folder}/fleet`, 'machine=laptop', 'expires=99991231'];
    // The line in authorized_keys is typed by hand too. Another folder there would be a grant, not an escape.
    const isLineSpoiled = mutate.oneIn(4);
    const spoiled = (term: string) =>
      term.startsWith('reports') || !mutate.oneIn(2) ? term : mutate.text(term, ['%00', '%2f']);
    const args = isLineSpoiled
      ? terms.map(spoiled).map((term) => term.toWellFormed().replaceAll('\0', ''))
      : terms;
    const input = Buffer.from(isLineSpoiled ? sample : mutate.text(sample, ['other.json', '65537']));
    clear(`${folder}/fleet`);
    const checkFence = fence(folder, ['fleet']);
    const { stdout, stderr } = await converse(input, 'confined', args, PUT);
    checkFence();
    const isDone = stdout.includes('LIFEBOAT PUT done');
    const left = fs.existsSync(`${folder}/fleet`) ? fs.readdirSync(`${folder}/fleet`) : [];
    assert.deepEqual(left, isDone ? ['laptop.json'] : []);
    if (isDone) return void assert(input.includes(fs.readFileSync(`${folder}/fleet/laptop.json`)));
    assert.match(stderr, /^Lifeboat refused: /);
    return stderr;
  },
};
