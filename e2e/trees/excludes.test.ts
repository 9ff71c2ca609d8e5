import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { change, listing } from './exactly.ts';

const { addMirror } = useSite();

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('excludes leave out what .gitignore would', async () => {
    const excludes = [
      '*.tmp',
      '!keep.tmp',
      'cache/',
      '/top',
      'shots/**/take*_v[0-9]*.exr',
      'é*',
      '!cache/wanted',
    ];
    const mirror = await addMirror({ transport, excludes });
    await change(
      mirror,
      String.raw`mkdir -p cache shots/a/cache shots/b; ln -s a shots/cache
       touch top shots/top a.tmp keep.tmp $'two\nlines.tmp' $'\xff.tmp' été cache/wanted shots/a/cache/x shots/b/cache
       touch shots/take1_v2.exr shots/a/take_v10.exr shots/a/take1_final.exr`,
    );
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
    expect(await listing(mirror.current, '%y')).toEqual([
      'keep.tmp f',
      'shots d',
      'shots/a d',
      'shots/a/take1_final.exr f',
      'shots/b d',
      'shots/b/cache f',
      'shots/cache l',
      'shots/top f',
    ]);
  });

  test('an excluded folder is never scanned, and its changes add no snapshot', async () => {
    const mirror = await addMirror({ transport, excludes: ['cache/', 'locked/'] });
    await change(mirror, 'mkdir cache locked kept; touch cache/file kept/file; mkfifo cache/pipe');
    fs.chmodSync(`${mirror.tree}/locked`, 0);
    // Listing a folder moves an access time that is this old.
    for (const name of ['cache', 'kept']) fs.utimesSync(`${mirror.tree}/${name}`, 1000, 1000);
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', unread: [], notes: [] });
    const wasListed = (name) => fs.statSync(`${mirror.tree}/${name}`).atimeMs > 1_000_000;
    expect([wasListed('kept'), wasListed('cache')]).toEqual([true, false]);
    fs.writeFileSync(`${mirror.tree}/cache/new`, 'new');
    expect((await mirror.sync()).snapshot).toBeNull();
  });
});
