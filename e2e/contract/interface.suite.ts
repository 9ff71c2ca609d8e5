import fs from 'node:fs';
import { expect, test } from 'vitest';
import { fullNameOf } from '../../electron/cli/help.ts';
import { SETTINGS } from '../../electron/engine/mirror/typed-settings.ts';
import type { Site } from '../rig/site.ts';
import { everyCommand, noteDeclared } from './declared.ts';
import { compare, type Facts, note } from './facts.ts';
import { noteTour } from './tour.ts';

const PINNED = `${import.meta.dirname}/pinned.json`;
const readPinned = (): Facts => JSON.parse(fs.readFileSync(PINNED, 'utf8'));

export function interfaceSuite(site: () => Site) {
  test('all that is pinned still holds, and all that there is has been pinned', async () => {
    const found: Facts = {};
    noteDeclared(found);
    for (const key of SETTINGS.keys()) note(found, 'words: setting', key, 'in use');
    await noteTour(found, site());
    const { broken, added, grown } = compare(readPinned(), found);
    if (process.env.LIFEBOAT_PIN) fs.writeFileSync(PINNED, `${JSON.stringify(grown, undefined, 2)}\n`);
    expect(broken, 'Programs rely on these. Put them back as they were').toEqual([]);
    if (!process.env.LIFEBOAT_PIN)
      expect(added, 'These are new. To pin them: LIFEBOAT_PIN=1 npm test -- e2e/contract').toEqual([]);
  });

  test('every command that prints JSON has it pinned', () => {
    const sections = Object.keys(readPinned());
    const unpinned = everyCommand()
      .filter(({ options }) => options.some(({ long }) => long === '--json'))
      .map(fullNameOf)
      .filter((name) => !sections.some((section) => section.startsWith(`json: ${name}`)));
    // Its document holds two of sync's and one of verify's, and demo.test.ts reads it.
    expect(unpinned).toEqual(['demo']);
  });

  test('a removal or another type breaks the contract, and pinning again does not hide it', () => {
    const pinned = { s: { gone: 'string', retyped: 'number', nulled: 'number', sure: 'null | number' } };
    const found = { s: { retyped: 'string', nulled: 'null | number', sure: 'number', fresh: 'string' } };
    const { broken, added, grown } = compare(pinned, found);
    expect(broken.map((line) => line.split(' ')[1])).toEqual(['gone', 'nulled', 'retyped']);
    expect(added).toEqual(['s: fresh = string']);
    expect(compare(grown, found)).toMatchObject({ broken, added: [] });
  });
}
