import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { keepCopy, put, shell } from '../rig/scene.ts';
import { dice, write } from '../rig/trees.ts';
import { planOf } from './planning.ts';

const { site, addMirror } = useSite();

describe.each(TRANSPORTS)('over %s', (transport) => {
  /** Each file holds its own name. */
  async function mirrorOf(names: string, script = ':') {
    const mirror = await addMirror({ transport });
    for (const name of names.split(' ')) put(mirror.tree, name, `This is ${name}.\n`);
    shell(mirror.tree, script);
    await mirror.sync();
    return mirror;
  }

  test('a clash of kinds goes to review, with all that lies beneath it', async () => {
    const mirror = await mirrorOf('filed/deep/a linked/a foldered relinked piped elsewhere/a');
    shell(mirror.tree, 'rm -r filed linked foldered relinked piped; echo x > filed; mkfifo piped');
    shell(mirror.tree, 'ln -s elsewhere linked; ln -s filed relinked; mkdir foldered; echo x > foldered/new');
    const { rules, rows } = await planOf(mirror);
    expect(rules).toEqual({
      ...{ filed: 'clash', foldered: 'clash', linked: 'clash', relinked: 'clash', piped: 'special-file' },
      ...{ 'filed/deep/a': 'beneath-clash', 'foldered/new': 'beneath-clash', 'linked/a': 'beneath-clash' },
    });
    expect(rows['filed/deep/a'].reason).toContain('"filed"');
  });

  test('links are judged by their targets', async () => {
    const mirror = await mirrorOf(
      'a',
      'for l in same lost stale edited; do ln -s old $l; done; touch -hd 2020-01-01 *',
    );
    const base = keepCopy(mirror);
    shell(mirror.tree, 'ln -sfn new stale');
    await mirror.sync();
    shell(base, 'rm lost');
    shell(mirror.tree, `rm lost stale; cp -a ${base}/stale .; ln -sfn mine edited`);
    expect((await planOf(mirror, { base })).rules).toEqual({
      lost: 'missing',
      stale: 'older-version',
      edited: 'edited',
    });
  });

  test('only a new path makes a move, and what is empty moves only with its folder', async () => {
    const empties =
      'touch shot/.keep lost/.keep; mkdir shot/renders lost/renders dropped; cp twin other-twin';
    const mirror = await mirrorOf('shot/a lost/a twin', empties);
    shell(mirror.tree, 'rm -r lost twin');
    const base = keepCopy(mirror);
    shell(mirror.tree, 'mv shot take; rmdir dropped; mkdir new; touch new/.keep');
    const plan = await planOf(mirror);
    expect(plan.rules).toEqual({
      ...{
        'shot/a': 'moved',
        'shot/.keep': 'moved',
        'take/a': 'new',
        'take/.keep': 'new',
        'new/.keep': 'new',
      },
      ...{ 'lost/a': 'missing', 'lost/.keep': 'missing', twin: 'missing' },
    });
    expect(plan.rows['shot/a'].reason).toContain('"take/a"');
    expect(plan.folders).toEqual(['dropped', 'lost/renders']);
    expect((await planOf(mirror, { base })).folders).toEqual(['lost/renders']);
  });

  test('what could not be read is never missing, and drafts, litter and excluded paths need nobody', async () => {
    const mirror = await mirrorOf('shut/a secret cache/a tmp/a .DS_Store docs/Thumbs.db');
    await mirror.configure((settings) =>
      Object.assign(settings, { excludes: ['cache/'], scratch: ['tmp/'] }),
    );
    shell(
      mirror.tree,
      'chmod 0 shut secret; rm -r cache tmp docs; echo x > .DS_Store; echo x > .lifeboat-0123456789abcdef',
    );
    shell(mirror.current, 'rm tmp/a');
    const { rules, summary } = await planOf(mirror);
    expect(rules).toEqual({ '.DS_Store': 'disposable', 'docs/Thumbs.db': 'missing' });
    expect(summary.unread).toEqual(['secret', 'shut']);
  });

  test('a damaged or zero-filled file of the mirror is never restored unasked', async () => {
    const mirror = await mirrorOf('longer gone zeros fine', 'head -c 9 /dev/zero > always-zeros');
    put(mirror.tree, 'zeros', Buffer.alloc(15));
    await mirror.sync({ accept: true });
    shell(mirror.current, 'echo more >> longer; rm gone fine');
    shell(mirror.tree, 'rm longer gone zeros always-zeros');
    expect((await planOf(mirror)).rules).toEqual({
      ...{ longer: 'mirror-damaged', gone: 'mirror-damaged' },
      ...{ zeros: 'mirror-blanked', 'always-zeros': 'missing' },
    });
  });

  test('an edit that keeps its size and date is not taken for the mirror, or for the base', async () => {
    const mirror = await mirrorOf('a');
    const base = keepCopy(mirror);
    shell(mirror.tree, `echo 'That is b.' > a; touch -r ${base}/a a`);
    expect((await planOf(mirror)).rules).toEqual({ a: 'differs' });
    expect((await planOf(mirror, { base })).rules).toEqual({ a: 'edited' });
  });

  test('a file that changes during planning is judged as it then is, or goes to review', async () => {
    const mirror = await mirrorOf('saved removed', 'touch -d 2020-01-01 *');
    for (const name of ['saved', 'removed']) put(mirror.tree, name, '\0'.repeat(`This is ${name}.\n`.length));
    const comparing = () => shell(mirror.tree, 'echo work > saved; touch -d 2021-01-01 saved; rm removed');
    const { rules, rows } = await planOf(mirror, {}, { comparing });
    expect(rules).toEqual({ saved: 'differs', removed: 'changing' });
    expect(rows.saved.server?.size).toBe(5);
  });

  test('contents are fetched only where the server cannot hash them and a verdict turns on them', async () => {
    const [mirror, roll, size] = [await addMirror({ transport }), dice('bytes'), 300_000];
    for (const name of ['same', 'edited', 'grown', 'cut', 'lost']) put(mirror.tree, name, roll.bytes(size));
    await mirror.sync();
    shell(mirror.tree, 'rm lost; cp -p same s; mv s same; truncate -s 100000 cut');
    const base = keepCopy(mirror);
    put(mirror.tree, 'edited', roll.bytes(size - 1));
    put(mirror.tree, 'new', roll.bytes(size + 1));
    fs.appendFileSync(path.join(mirror.tree, 'grown'), 'more');
    site().link.reset();
    const { rules } = await planOf(mirror, { base });
    expect(rules).toEqual({ edited: 'edited', grown: 'edited', cut: 'cut-off', lost: 'missing', new: 'new' });
    const needed = transport === 'sftp' ? size + 100_000 : 0;
    expect(site().link.total()).toBeGreaterThan(needed);
    expect(site().link.total()).toBeLessThan(needed + 40_000);
  });

  test('a file that the snapshot could not read is not restored over a later change', async () => {
    const mirror = await mirrorOf('shut/a');
    shell(mirror.tree, ': > shut/a; touch -d 2025-01-01 shut/a; chmod 0 shut');
    put(mirror.tree, 'new', 'new');
    await mirror.sync();
    shell(mirror.tree, 'chmod 755 shut');
    expect((await planOf(mirror)).rules).toEqual({ 'shut/a': 'emptied-later' });
  });

  test('names that look alike get ids of their own, which change with the content', async () => {
    const mirror = await mirrorOf('a');
    write(mirror.tree, '\\xff', 'same');
    fs.writeFileSync(Buffer.concat([Buffer.from(`${mirror.tree}/`), Buffer.of(0xff)]), 'same');
    const idsOf = async () => (await planOf(mirror)).items.map(({ row }) => row.id);
    const before = await idsOf();
    write(mirror.tree, '\\xff', 'changed');
    const after = await idsOf();
    expect(after[1]).toBe(before[1]);
    expect(new Set([...before, ...after]).size).toBe(3);
    for (const id of after) expect(id).toMatch(/^[a-z]{20}$/);
  });
});
