// What can happen next to a mirror. Each episode comes `often` times in a round of the long run.
import fs from 'node:fs';
import { must } from '../rig/process.ts';
import { curves, type Dice, remove } from '../rig/trees.ts';
import { DISASTERS } from './disasters.ts';
import { departures, filesOf, readTree, shown } from './tree.ts';
import type { Trial } from './trial.ts';
import { CALM, command, cramped, FAULTS, slowThenCut, type Way } from './ways.ts';

type Play = (trial: Trial, roll: Dice) => Promise<unknown>;

const BY_HAND = [
  'write',
  'fill',
  'link',
  'edit',
  'extend',
  'patch',
  'touch',
  'chmod',
  'remove',
  'move',
  'swap',
];

const anyFault = (roll: Dice) => roll.pick(Object.values(FAULTS))(roll);

export function work({ server, stage }: Trial, roll: Dice, changes = roll.below(8)) {
  for (let made = 0; made < changes; made++) stage.tell(`server: ${server.change(roll)}`);
  stage.count('server changes', changes);
}

/** Random work adds up to a hold now and then, which its owner accepts. */
const sync = (trial: Trial, way: Way) => trial.sync(way, { accept: trial.status.verdict === 'held' });

export async function settle(trial: Trial) {
  if ((await sync(trial, CALM)) === 'held') await sync(trial, CALM);
}

export async function verify({ name, stage }: Trial, options = {}) {
  stage.tell(`verify ${JSON.stringify(options)}`);
  stage.count('verifies');
  await stage.host.verify(name, options);
}

/** Settles, and reads everything back. What a local edit cost is written off, as its owner would do. */
export async function audit(trial: Trial, source = false) {
  await settle(trial);
  await verify(trial, trial.model.mayLackVersions ? { source, repair: true, acceptLoss: true } : { source });
  await trial.look();
  trial.insist('Verify found', trial.status.lastVerify?.problems ?? ['nothing, as it did not run']);
}

const workThen =
  (way: (roll: Dice) => Way): Play =>
  (trial, roll) => (work(trial, roll), sync(trial, way(roll)));

const meddle: Play = async (trial, roll) => {
  if (!fs.existsSync(trial.current)) return;
  for (let left = 1 + roll.below(3); left > 0; left--) {
    const before = readTree(trial.current);
    trial.stage.tell(`here: ${trial.owner.change(roll, BY_HAND)}`);
    trial.stage.count('local edits');
    trial.model.meddled(before, readTree(trial.current));
  }
  await workThen(roll.below(2) ? anyFault : () => CALM)(trial, roll);
};

const disaster: Play = async (trial, roll) => {
  const { server, tree, model, stage } = trial;
  server.unlocked(() => server.fill('precious', 14, roll));
  await settle(trial);
  const good = readTree(trial.current);
  const [name, strike] = roll.pick(Object.entries(DISASTERS));
  await must('cp', ['-a', tree, `${tree}.backup`]);
  server.unlocked(() => strike(server, tree, roll));
  stage.tell(`server: ${name}`);

  for (const way of [anyFault(roll), CALM]) {
    trial.expect('After a disaster, the ending', await trial.sync(way), 'held', ...way.mayEnd);
    trial.insist(
      'A disaster reached the copy',
      departures(readTree(trial.current), [good], model.views.current),
    );
  }
  const isAccepted = roll.below(3) === 0;
  stage.count(`disasters ${isAccepted ? 'accepted' : 'undone'}`);
  if (isAccepted) {
    await trial.sync(anyFault(roll), { accept: true });
    await trial.sync(CALM, { accept: true });
  }
  await remove(tree);
  fs.renameSync(`${tree}.backup`, tree);
  stage.tell('server: put back');
  if (!isAccepted) trial.expect('With all put back, the ending', await trial.sync(CALM), 'synced');
};

const unreadable: Play = async (trial, roll) => {
  const { server } = trial;
  await settle(trial);
  work(trial, roll, 3);
  server.unlocked(() => (server.clear('secret'), server.write('secret', curves(roll, 5))));
  const tree = readTree(trial.tree);
  fs.chmodSync(server.at('secret'), 0);
  trial.stage.tell('server: lock "secret"');
  if ((await trial.sync(CALM, { unreadable: tree })) === 'held')
    await trial.sync(CALM, { unreadable: tree, accept: true });
  fs.chmodSync(server.at('secret'), 0o644);
};

const batches: Play = async (trial, roll) => {
  const { server } = trial;
  work(trial, roll, 4);
  server.unlocked(() => server.fill('early', 2, roll));
  server.write('~late', roll.bytes(4 << 20));
  await sync(trial, slowThenCut(90_000));
  server.clear('~late');
};

const rot: Play = async (trial, roll) => {
  await audit(trial);
  const [path, { microseconds }] = roll.pick(
    filesOf(readTree(trial.current)).filter(([, { size }]) => size > 0),
  );
  const data = trial.owner.read(path);
  data[roll.below(data.length)] ^= 1;
  trial.owner.write(path, data, (Number(microseconds) + 0.5) / 1e6);
  trial.stage.tell(`here: a bit flips in ${shown(path)}`);
  await verify(trial);
  await trial.look();
  trial.expect('With a rotten file, the verdict', trial.status.verdict, 'damaged');
  await verify(trial, { repair: true });
  await trial.look();
  trial.expect('After a repair, the verdict', trial.status.verdict, 'fresh');
};

/** It packs, and under a cap it drops the oldest snapshots, so one of those is restored first. */
const prune: Play = async (trial, roll) => {
  const { name, snapshots, pinned, stage } = trial;
  const setCap = (cap: string) => stage.lifeboat.must('set', name, `keep.max-size=${cap}`);
  if (snapshots.length === 0) return;
  const { id } = roll.pick(snapshots);
  if (roll.below(3) === 0) {
    await stage.host.pin(name, id);
    pinned.add(id);
  }

  const { bytesAfter, refused } = await stage.host.prune(name);
  stage.tell(`prune: ${refused ?? `${bytesAfter} bytes are left`}`);
  stage.count('prunes');
  await trial.look();
  await setCap(`${1 + Math.floor((bytesAfter * (85 + roll.below(15))) / 100)}B`);
  const [fault, size] = [roll.pick(['none', 'kill', 'full']), roll.below(20)];
  stage.tell(`prune under a cap, with the fault "${fault}" at ${size}`);
  const run = () => command(trial, ['prune', name], fault === 'kill' ? size : undefined).ended;
  const { ending, message } = await (fault === 'full' ? cramped(trial, 'pages', size, run) : run());
  trial.expect(
    `The prune's ending (${message})`,
    ending,
    'done',
    { kill: 'killed', full: 'disk-full' }[fault],
  );
  await setCap('none');
  await trial.look({ mayDrop: true });
};

const restore: Play = async (trial, roll) => {
  if (trial.snapshots.length === 0) return;
  await trial.checkRestore(trial.snapshots[0].id);
  await trial.checkRestore(roll.pick(trial.snapshots).id, roll.below(3) === 0);
};

export const EPISODES: Record<string, { often: number; play: Play }> = {
  calm: { often: 14, play: workThen(() => CALM) },
  cut: { often: 4, play: workThen(FAULTS.cut) },
  cancel: { often: 2, play: workThen(FAULTS.cancel) },
  full: { often: 4, play: workThen(FAULTS.full) },
  killOnWire: { often: 2, play: workThen(FAULTS.killOnWire) },
  killOnDisk: { often: 6, play: workThen(FAULTS.killOnDisk) },
  meddle: { often: 4, play: meddle },
  disaster: { often: 1, play: disaster },
  unreadable: { often: 1, play: unreadable },
  batches: { often: 1, play: batches },
  rot: { often: 1, play: rot },
  audit: { often: 1, play: (trial, roll) => audit(trial, roll.below(2) === 0) },
  prune: { often: 2, play: prune },
  restore: { often: 3, play: restore },
};
