// The part of the contract that only runs can show: exit codes, JSON fields and metrics, over one mirror's life.
import fs from 'node:fs';
import { openPamSite } from '../rig/pam.ts';
import { put, read, shell } from '../rig/scene.ts';
import type { Site } from '../rig/site.ts';
import { write } from '../rig/trees.ts';
import { commandLineAt } from './command-line.ts';
import { type Facts, note, noteTypes } from './facts.ts';
import { noteService } from './service.ts';

/** Whether these lists hold anything depends on the computer. */
const VARYING = /(^|\.)(notes|commands|warnings|cautions)$/;

export async function noteTour(facts: Facts, site: Site) {
  const at = (...parts: string[]) => site.at('tour', ...parts);
  const [tree, folder, fleet] = [at('tree'), at('film'), at('fleet')];
  const ssh = ['--ssh-config', site.sshConfig];
  const cli = commandLineAt(at('home'));

  /** `form` is a command, and the flag that gives it another document, if any. */
  async function see(form: string, when: string, ...words: string[]) {
    const { code, stdout } = await cli.run(...form.replace(/ --.*/, '').split(' '), ...words, '--json');
    const document = JSON.parse(stdout);
    note(facts, 'exit codes', `${form}, ${when}`, [code, document.error?.code].join(' ').trim());
    const isFailure = Object.keys(document).join() === 'error';
    noteTypes(facts, `json: ${isFailure ? 'a failure' : form}`, document, VARYING);
    for (const { kind } of document.problems ?? []) note(facts, 'words: kind of problem', kind, 'in use');
    for (const { outcome } of form === 'sync' ? (document.mirrors ?? []) : [])
      if (outcome) note(facts, 'words: outcome of a sync', outcome, 'in use');
    return document;
  }

  async function seeMetrics(...words: string[]) {
    const { stdout } = await cli.run(...words, '--prometheus');
    for (const [, name, labels = ''] of stdout.matchAll(/^(\w+)(?:\{(.*)\})? /gm))
      note(facts, 'prometheus: metrics and their labels', name, `{${labels.replace(/="[^"]*"/g, '')}}`);
  }

  async function begin() {
    for (let take = 0; take < 20; take++) put(tree, `takes/${take}`, `take ${take}`);
    for (const name of ['plan', 'notes', 'spare']) put(tree, name, `the ${name}\n`);
    shell(at(), 'mkdir fleet; mkfifo tree/pipe; cp -a tree seed; rm seed/pipe');
    const mirror = `name = "film"\nsource = "studio-lan:${tree}"\nfolder = "${folder}"\nevery = "never"`;
    const top = `machine = "laptop"\nssh_config = "${site.sshConfig}"\nfleet = "studio-lan:${fleet}"`;
    const policy = write(at(), 'policy.toml', `${top}\n[[mirror]]\n${mirror}\nlocked = ["every"]`);
    await see('status', 'with an unknown flag', '--colour');
    await see('status', 'of an unknown mirror', 'film');
    await see('provision', 'of a broken policy', write(at(), 'broken.toml', 'colour = 1'));
    await see('provision', 'done', policy);
    await see('status', 'never synced');
    await see('add', 'with a name in use', 'film', `studio-lan:${tree}`, at('other'), ...ssh);
    await see('add', 'of no source', 'other', 'nothing', at('other'), ...ssh);
    await see('add', 'of a missing source', 'other', `studio-lan:${at('none')}`, at('other'), ...ssh);
    await see('add', 'done', 'other', `studio-lan:${tree}`, at('other'), '--seed', at('seed'), ...ssh);
    await see('remove', 'done', 'other');
    await see('open', 'of no mirror', tree);
    await see('open', 'done', at('other'));
    await see('retire --dry-run', 'done', 'other', '--dry-run');
    await see('retire', 'without --yes', 'other');
    await see('retire', 'done', 'other', '--yes');
    await see('retire --forget', 'done', 'other', '--forget');
    await see('sync --dry-run', 'done', 'film', '--dry-run');
    await see('sync', 'done', 'film');
  }

  async function everyDay() {
    put(tree, 'plan', 'the plan\nand more\n');
    write(`${folder}/current`, 'mine', 'added here');
    await see('sync', 'of all');
    await see(
      'set',
      'done',
      'film',
      'budget=50GB',
      'drill.every=never',
      'keep.free-space=0',
      '--exclude',
      '*.tmp',
    );
    await see('set', 'of an unknown key', 'film', 'colour=red');
    await see('set', 'of a locked key', 'film', 'every=1h');
    await see('set', 'only showing', 'film');
    await see('pin', 'done', 'film', 's1');
    await see('history --at', 'done', 'film', '--at', 's2');
    await see('history --at', 'of no snapshot', 'film', '--at', 's9');
    await see('history --path', 'done', 'film', '--path', 'plan');
    await see('files', 'done', 'film');
    await see('files', 'of no such path', 'film', 'nothing');
    await see('files --search', 'done', 'film', '--search', 'plan');
    await see('edits', 'done', 'film');
    await see('pause', 'done', 'film');
    await see('sync', 'paused', 'film');
    await see('resume', 'done', 'film');
    await see('restore', 'done', 'film', at('restored'));
    put(at('restored'), 'plan', 'another');
    await see('restore --dry-run', 'where a file differs', 'film', at('restored'), '--dry-run');
    await see('restore', 'where a file differs', 'film', at('restored'));
    await see('restore', 'overwriting without --yes', 'film', at('restored'), '--overwrite');
    await see('restore', 'overwriting', 'film', at('restored'), '--overwrite', '--yes');
    await see('history', 'done', 'film');
    await see('unpin', 'done', 'film', 's1');
    await see('prune', 'done', 'film');
  }

  async function damage() {
    shell(
      `${folder}/current`,
      `touch -r spare ${at('date')}; echo THE spare > spare; touch -r ${at('date')} spare`,
    );
    await see('drill', 'finding damage', 'film', '--full');
    await see('verify', 'finding damage', 'film');
    await see('status', 'damaged');
    await see('verify', 'repairing all', 'film', '--source', '--repair');
    await see('drill', 'done', 'film', '--full');
    fs.chmodSync(put(tree, 'secret', 'unread'), 0);
    await see('sync', 'with an unread path', 'film');
    await see('status', 'incomplete');
    fs.rmSync(`${tree}/secret`);
    await see('sync', 'done', 'film');
    await see('status', 'fresh');
    await see('fleet', 'with enough copies', fleet);
    await seeMetrics('status');
  }

  async function disaster() {
    fs.rmSync(`${tree}/takes`, { recursive: true });
    put(tree, 'notes', 'new work\n');
    await see('sync --dry-run', 'that would be held', 'film', '--dry-run');
    await see('sync', 'held', 'film');
    await see('status', 'held');
    await see('activity', 'done', 'film');
    await see('bases', 'done', 'film');
    noteTypes(facts, 'fleet report', JSON.parse(read(fleet, 'laptop.json')), VARYING);
    write(fleet, 'torn.json', '{');
    write(fleet, 'silent.expected', '');
    await see('fleet', 'with too few copies', fleet, '--min-copies', '2');
    await seeMetrics('fleet', fleet);
    const plan = at('plan.csv');
    await see('reconcile --plan', 'with rows to review', 'film', '--plan', plan);
    await noteService(facts, site, 'tour/home');
    await see('reconcile --split', 'done', 'film', '--split', 'folder', '--into', at('sheets'));
    fs.writeFileSync(plan, fs.readFileSync(plan, 'utf8').replaceAll(',review,,', ',review,mirror,'));
    await see('reconcile --merge', 'done', 'film', '--merge', plan, '--into', at('decided.csv'));
    await see(
      'reconcile --apply',
      'of no plan',
      'film',
      '--apply',
      write(at(), 'bad.csv', 'a,b\n1,2'),
      '--yes',
    );
    await see('reconcile --apply', 'without --yes', 'film', '--apply', plan);
    await see('reconcile --apply', 'done', 'film', '--apply', plan, '--yes');
    await see('sync', 'accepting', 'film', '--accept');
    await see('edits --discard', 'done', 'film', '--discard');
  }

  async function connections() {
    await see('doctor', 'done', 'film');
    await see('doctor', 'of a missing source', `studio-lan:${at('none')}`, ...ssh);
    // Its exit code depends on this computer's disks.
    noteTypes(facts, 'json: doctor', JSON.parse((await cli.run('doctor', '--json')).stdout), VARYING);
    await see('key show', 'done');
    await see('authorize', 'done', '--export', at('helper.py'), '--expires', '2099-01-01', '--expect');
    const unknown = fs.readFileSync(site.sshConfig, 'utf8').replace(site.at('known_hosts'), '/dev/null');
    const stranger = ['--ssh-config', write(at(), 'ssh_config', unknown)];
    const { error } = await see(
      'add',
      'of an unknown host',
      'new',
      `studio-lan:${tree}`,
      at('new'),
      ...stranger,
    );
    await see('trust', 'done', 'studio-lan', error.details.fingerprint, ...stranger);
    await see('service install', 'as a dry run', '--dry-run');
    await see('service uninstall', 'as a dry run', '--dry-run');
    await see('service status', 'not running');
    // A key goes into the account's home, and only this kind of server has accounts of its own.
    const server = await openPamSite();
    try {
      server.configure({});
      await see('key install', 'done', 'studio-lan:', '--ssh-config', server.sshConfig);
    } finally {
      await server.close();
    }
    fs.renameSync(folder, at('unplugged'));
    await see('status', 'unavailable');
    await see('sync', 'unavailable', 'film');
    await see('sync', 'of all, with one unavailable');
  }

  for (const stage of [begin, everyDay, damage, disaster, connections]) await stage();
}
