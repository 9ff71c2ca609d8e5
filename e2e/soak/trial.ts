// One mirror under trial: its server's tree, its disk, and the checks that follow every job.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import type { SnapshotInfo } from '../../shared/reports.ts';
import type { MirrorStatus } from '../../shared/status.ts';
import type { Lifeboat } from '../rig/lifeboat.ts';
import type { Site } from '../rig/site.ts';
import { remove } from '../rig/trees.ts';
import { Hands } from './changes.ts';
import type { Host } from './host.ts';
import { Model } from './model.ts';
import { contentsOf, departures, readTree, shown, type Tree, walk } from './tree.ts';
import type { Way } from './ways.ts';

export interface Stage {
  site: Site;
  lifeboat: Lifeboat;
  host: Host;
  tell(line: string): void;
  count(what: string, more?: number): void;
}

export const ROOMY = 'size=1g,nr_inodes=1m';

export class Trial {
  readonly tree: string;
  readonly disk: string;
  readonly current: string;
  readonly model: Model;
  readonly server: Hands;
  readonly owner: Hands;
  readonly pinned = new Set<string>();
  status!: MirrorStatus;
  /** Newest first. */
  snapshots: SnapshotInfo[] = [];

  /** The mirror is named after its transport. */
  constructor(
    readonly name: 'helper' | 'sftp',
    readonly stage: Stage,
  ) {
    [this.tree, this.disk] = ['tree', 'disk'].map((part) => stage.site.at(name, part));
    this.current = `${this.disk}/mirror/current`;
    this.model = new Model(name);
    this.server = new Hands(this.tree, name === 'helper');
    this.owner = new Hands(this.current, false);
  }

  async open() {
    const { name, tree, disk, stage } = this;
    for (const folder of [tree, disk]) fs.mkdirSync(folder, { recursive: true });
    execFileSync('mount', ['-t', 'tmpfs', '-o', ROOMY, 'tmpfs', disk]);
    const flags = ['--transport', name, '--every', 'never', '--ssh-config', stage.site.sshConfig];
    await stage.lifeboat.must('add', name, `studio:${tree}`, `${disk}/mirror`, ...flags);
    await stage.lifeboat.must('set', name, 'drill.every=never', 'keep.free-space=0');
    await this.look();
  }

  close = () => execFileSync('umount', ['--lazy', this.disk]);

  insist(what: string, faults: unknown[]) {
    const lines = faults
      .slice(0, 12)
      .map((fault) => (typeof fault === 'string' ? fault : JSON.stringify(fault)));
    if (faults.length > 0) throw new Error([`${what}:`, ...lines].join('\n  '));
  }

  expect(what: string, found: unknown, ...allowed: unknown[]) {
    if (!allowed.includes(found)) throw new Error(`${what} is ${found}, not ${allowed.join(' or ')}`);
  }

  /** After every job. Only one that `mayDrop` can shorten history, and none can take the newest or a pinned one. */
  async look({ mayDrop = false } = {}) {
    const { name, model, stage } = this;
    const askedAt = Date.now();
    this.status = await stage.host.status(name);
    stage.count(`verdicts: ${this.status.verdict}`);
    this.insist(
      'Status looks healthier than the truth',
      model.judgeStatus(this.status, askedAt, () => readTree(this.current)),
    );

    const before = this.snapshots.map(({ id }) => id);
    this.snapshots = await stage.host.snapshots(name);
    this.insist('History is wrong', model.learn(this.snapshots));
    const gone = before.filter((id) => !this.snapshots.some((snapshot) => snapshot.id === id));
    const isKept = (id: string) => !mayDrop || this.pinned.has(id) || this.snapshots.length === 0;
    this.insist('Snapshots vanished', gone.filter(isKept));
    stage.count('snapshots pruned', gone.length);
  }

  /** Resolves with how it ended: an outcome, `killed`, or the code of a failure. */
  async sync(way: Way, { accept = false, unreadable = undefined as Tree | undefined } = {}) {
    const { model, stage } = this;
    const tree = unreadable ?? readTree(this.tree);
    const began = Date.now();
    const { ending, message } = await way.sync(this, accept);
    model.visits.push({ tree, unreadable: unreadable !== undefined, began, ended: Date.now() });
    stage.tell(`sync${accept ? ' --accept' : ''} ${way.words}: ${ending} ${message ?? ''}`);
    for (const what of ['syncs', `syncs over ${this.name}`, `endings: ${ending}`]) stage.count(what);
    this.expect('Its ending', ending, unreadable ? 'incomplete' : 'synced', 'held', ...way.mayEnd);
    if (accept && ending === 'held') throw new Error('It was held in spite of --accept');

    await this.look({ mayDrop: way.mayEnd.includes('disk-full') });
    if (ending === 'held' || ending === 'incomplete') this.expect('The verdict', this.status.verdict, ending);
    if (ending === 'synced') this.checkSettled(tree);
    return ending;
  }

  private checkSettled(tree: Tree) {
    const { model, status } = this;
    this.insist('The copy differs', departures(readTree(this.current), [tree], model.views.current));
    this.expect(`The verdict (${status.reason})`, status.verdict, 'fresh');
    model.mended(tree);
    const kept = contentsOf(readTree(`${this.disk}/mirror/.lifeboat/set-aside`));
    this.insist(
      'Local edits were lost',
      [...model.localEdits].filter((content) => !kept.has(content)),
    );
    const staging = `${this.disk}/mirror/.lifeboat/staging`;
    const left = fs.existsSync(staging) ? [...walk(staging)].filter(({ stats }) => !stats.isDirectory()) : [];
    this.insist(
      'Staging still holds',
      left.map(({ path }) => shown(path)),
    );
  }

  /** To a folder here, or with `overSsh` to one on the server. */
  async checkRestore(id: string, overSsh = false) {
    const { site, lifeboat, tell, count } = this.stage;
    const folder = site.at('restored');
    const target = overSsh ? `studio:${folder}` : folder;
    tell(`restore ${id}${overSsh ? ' over SSH' : ''}`);
    const { failed, error } = (await lifeboat.json('restore', this.name, target, '--at', id)).body;
    if (error) throw new Error(`The restore failed: ${error.message}`);
    const faults = this.model.judgeRestore(id, readTree(folder), failed.length);
    this.insist(
      `Snapshot ${id} is not what the server held`,
      faults.length > 0 ? [...faults, ...failed] : [],
    );
    count('restores');
    if (failed.length > 0) count('restores that named a version lost to a local edit');
    if (this.model.snapshots.get(id)?.partial) count('restores of partial snapshots');
    await remove(folder);
  }
}
