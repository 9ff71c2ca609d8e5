import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { plugExfat } from '../rig/exfat.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { differences } from '../rig/trees.ts';
import { change, expectSettled, ODD_NAMES, restored } from './exactly.ts';

const { addMirror, site } = useSite();

let stick;

beforeAll(async () => void (stick = await plugExfat(site().at(), '128M')));
afterAll(() => stick?.unplug());

describe.each(TRANSPORTS)('on exFAT, over %s', (transport) => {
  let made = 0;
  const mirrorOnStick = () => addMirror({ transport, folder: `${stick.root}/${transport}-${++made}` });

  /** Until it is mounted again, the driver remembers dates and names better than the disk does. */
  async function follow(mirror, script: string) {
    await change(mirror, script);
    const report = await mirror.sync();
    expect(report).toMatchObject({ outcome: 'synced', setAside: [] });
    await stick.unmount();
    await stick.mount();
    await expectSettled(mirror);
    expect(differences(mirror.tree, await restored(mirror))).toEqual([]);
    return report;
  }

  test('impossible names and twins are stored under other spellings, and restored under their own', async () => {
    const mirror = await mirrorOnStick();
    await follow(mirror, ODD_NAMES);
    const stored = (name) => fs.readFileSync(`${mirror.current}/files/${name}`, 'latin1');
    expect(['a~%3Ab~%3F', 'latin~%E9', 'dot~%2E', 'README', '~%72eadme'].map(stored)).toEqual(
      ['a:b?', 'latin\xe9', 'dot.', 'README', 'readme'].map((name) => `file ${name}`),
    );
    await follow(
      mirror,
      'rm -r {files,folders}/README; echo more | tee -a files/readme files/a:b? files/rEADME',
    );
  });

  test('a rename that changes only case is followed', async () => {
    const mirror = await mirrorOnStick();
    await follow(
      mirror,
      'mkdir shots; echo one > shots/take; echo two > notes; echo three > edited; echo four > kind',
    );
    await follow(
      mirror,
      'mv shots Shots; mv notes NOTES; mv edited Edited; echo more >> Edited; rm kind; mkdir KIND',
    );
    expect(fs.readdirSync(mirror.current).sort()).toEqual(['Edited', 'KIND', 'NOTES', 'Shots']);
  });

  test('twins that swap their content are told apart', async () => {
    const mirror = await mirrorOnStick();
    await follow(mirror, 'echo lower > take; echo upper case > TAKE');
    await follow(mirror, 'mv take spare; mv TAKE take; mv spare TAKE');
  });

  test('links and modes, which the disk cannot hold, come back in a restore', async () => {
    const mirror = await mirrorOnStick();
    await follow(
      mirror,
      'echo run > tool; chmod 510 tool; ln -s tool latest; ln -s /etc Twin; mkdir twin; echo in > twin/file',
    );
    expect(fs.readFileSync(`${mirror.current}/latest`, 'utf8')).toBe('tool');
    await follow(mirror, 'ln -sfn twin latest; rm Twin; echo plain > Twin; chmod 700 tool');
  });

  test('coarse and out-of-range dates cause no second transfer and no false local edit', async () => {
    const mirror = await mirrorOnStick();
    const dates = [
      '1960-01-01',
      '1970-01-01',
      '1979-12-31 23:59:59',
      '2020-01-01 00:00:01.999',
      '2107-12-31',
      '2200-01-01',
    ];
    const make = (date, index) => `head -c 100000 /dev/urandom > ${index}; touch -d '${date}' ${index}`;
    await follow(mirror, dates.map(make).join('\n'));
    expect((await mirror.sync()).wireBytes).toBeLessThan(10_000);
    const report = await follow(mirror, 'mkdir moved; mv 0 1 5 moved; echo more >> 2');
    expect(report.changes).toEqual({ added: 0, changed: 1, removed: 0, moved: 3 });
    expect(mirror.status().verdict).toBe('fresh');
  });
});
