// What make-fixture.mjs runs. Each listing is taken from the server's tree, never from the mirror.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Lander } from '../../electron/engine/sync/lander.ts';
import { plugExfat } from '../rig/exfat.ts';
import { onceAt } from '../rig/operations.ts';
import { bash } from '../rig/process.ts';
import { shell } from '../rig/scene.ts';
import { openSite } from '../rig/site.ts';
import { write } from '../rig/trees.ts';
import { commandLineAt } from './command-line.ts';
import { type Listing, listTree, withoutFolders } from './listing.ts';
import { firstDay, LATER_DAYS, work } from './studio.ts';

const ANN = '/srv/ann';
const SSH = ['--ssh-config', `${ANN}/ssh_config`];
const POLICY = `ssh_config = "${ANN}/ssh_config"
fleet = "studio-lan:fleet"

[[mirror]]
name = "film"
source = "studio-lan:film"
folder = "${ANN}/film"
every = "2h"
exclude = ["*.tmp"]
priority = ["/docs/"]
locked = ["every"]
keep.free_space = "0"
`;

const { json: lifeboat } = commandLineAt(`${ANN}/state`);
const only = (listing: Listing, paths: RegExp) =>
  withoutFolders(Object.fromEntries(Object.entries(listing).filter(([path]) => paths.test(path))));

async function makeFilm(tree: string) {
  const held: Record<string, Listing> = {};
  async function sync() {
    const [{ snapshot }] = (await lifeboat(0, 'sync', 'film')).mirrors;
    if (snapshot) held[snapshot] = listTree(tree);
  }
  const keep = (hours: number) =>
    lifeboat(0, 'set', 'film', `keep.all-hours=${hours}`, 'keep.daily-days=0', 'keep.weekly-weeks=0');

  firstDay(tree);
  await lifeboat(0, 'provision', write(ANN, 'policy.toml', POLICY));
  // As on a slow line, the priority files land first, as a partial snapshot.
  const { isDueBefore } = Lander.prototype;
  Lander.prototype.isDueBefore = () => true;
  await sync();
  Lander.prototype.isDueBefore = isDueBefore;
  held.s1 = only(held.s2, /^docs\//);

  shell(`${ANN}/film/current`, 'echo edited here > docs/notes.txt; echo added here > mine.txt');
  for (const day of LATER_DAYS) {
    work(tree, day);
    await sync();
  }
  // Dropping s4 makes a checkpoint, and the same run packs history.
  for (const id of ['s1', 's2', 's3']) await lifeboat(0, 'pin', 'film', id);
  await keep(0);
  await lifeboat(0, 'prune', 'film');
  delete held.s4;
  await keep(1_000_000);
  for (const id of ['s1', 's3']) await lifeboat(0, 'unpin', 'film', id);

  work(tree, 'echo spoilt > docs/plan.txt; ln -sfn takes latest');
  held.r1 = only(listTree(tree), /^(docs\/plan.txt|latest)$/);
  await lifeboat(0, 'restore', 'film', 'studio-lan:film', '--overwrite', '--yes');
  work(tree, 'echo take 19 > takes/19');
  await sync();
  await lifeboat(0, 'set', 'film', 'budget=50GB', 'quiet-hours=sun 03:00-03:01', 'drill.every=30d');
  for (const check of ['verify', 'drill']) await lifeboat(0, check, 'film');

  for (const disaster of ['rm -r takes shots', 'echo new work > docs/plan.txt']) {
    work(tree, disaster);
    await lifeboat(3, 'sync', 'film');
  }
  const plan = `${ANN}/plan.csv`;
  await lifeboat(4, 'reconcile', 'film', '--plan', plan);
  fs.writeFileSync(plan, fs.readFileSync(plan, 'utf8').replaceAll(',review,,', ',review,server,'));
  await lifeboat(0, 'reconcile', 'film', '--merge', plan, '--into', `${ANN}/decided.csv`);
  return held;
}

/** On exFAT, so with escaped names and links as files, and copied off it in the middle of a commit. */
async function makeStick(tree: string) {
  const disk = await plugExfat(fs.mkdtempSync('/srv/usb-'), '32M');
  try {
    firstDay(tree);
    work(tree, 'rm old; echo short > render.log; sed -i 101,999d shots/hero.scn');
    await lifeboat(0, 'add', 'stick', 'studio-lan:stick', `${disk.root}/stick`, ...SSH);
    await lifeboat(0, 'set', 'stick', 'keep.all-hours=1000000', 'keep.free-space=0');
    await lifeboat(0, 'sync', 'stick');
    const s1 = listTree(tree);
    work(tree, LATER_DAYS[0]);
    await onceAt(
      ({ name, from }) => name === 'rename' && from.endsWith('/current/takes/2'),
      () => shell(ANN, `cp -a ${disk.root}/stick stick`),
      () => lifeboat(0, 'sync', 'stick'),
    );
    await lifeboat(0, 'open', `${ANN}/stick`);
    return { s1, s2: listTree(tree) };
  } finally {
    // A closed catalog keeps its file open until it is collected.
    gc();
    await setTimeout(500);
    await disk.unplug();
  }
}

/** A paused mirror whose seed is still waiting, and the note of a retired one. */
async function makeOthers(tree: string) {
  work(tree, 'echo one > one; echo two > two');
  shell(tree, 'cp -a . /srv/seed');
  await lifeboat(
    0,
    'add',
    'seeded',
    'studio-lan:seeded',
    `${ANN}/seeded`,
    '--seed',
    '/srv/seed',
    '--move-seed',
    ...SSH,
  );
  await lifeboat(0, 'pause', 'seeded');
  await lifeboat(0, 'add', 'gone', 'studio-lan:seeded', `${ANN}/gone`, ...SSH);
  await lifeboat(0, 'retire', 'gone', '--yes');
}

export async function makeFixture(path: string) {
  const site = await openSite();
  const onServer = (name: string) => site.at('server-home', name);
  try {
    fs.copyFileSync(site.sshConfig, `${ANN}/ssh_config`);
    for (const name of ['film', 'stick', 'seeded', 'fleet']) fs.mkdirSync(onServer(name));
    const held = { film: await makeFilm(onServer('film')), stick: await makeStick(onServer('stick')) };
    await makeOthers(onServer('seeded'));
    fs.writeFileSync(`${path}.json`, `${JSON.stringify(held, undefined, 2)}\n`);
    await bash(
      `rm ssh_config; mkdir server; cp -a ${onServer('')}/{film,stick,seeded,fleet} server
       tar --format=posix --pax-option=exthdr.name=x,delete=atime,delete=ctime --numeric-owner --sort=name -c * |
         gzip -9n > '${path}.tar.gz'`,
      ANN,
    );
  } finally {
    await site.close();
  }
}
