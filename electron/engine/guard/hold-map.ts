import type { HoldMap } from '#shared/api/mirror.ts';
import { LifeboatError } from '#shared/errors.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { reading } from '../store/reader.ts';
import { rootOf } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import type { Located } from '../tree/entry.ts';
import { display, partsOf } from '../tree/names.ts';
import { atRoot, childrenOf, walkFiles } from '../tree/walk.ts';
import { Ledger } from './ledger.ts';
import { type MappedFile, mapRegions } from './regions.ts';

const EXAMPLES = 50;

/** One folder of a held copy, with the files that the hold waits for. `folder` is its names as displayed. */
export function mapHold(home: string, name: string, folder: string[]): Promise<HoldMap> {
  const { layout } = loadMirror(home, name);
  const affected = new Set(new Ledger(layout).affected);
  const { pins } = readState(layout);
  return reading(layout, (catalog) => {
    const head = catalog.head();
    const top = folder.reduce<Located>(
      (parent, part) => {
        const child = childrenOf(catalog, parent).find(({ entry }) => display(entry.name) === part);
        if (child?.entry.kind === 'folder') return child;
        throw new LifeboatError(
          'not-found',
          `The copy has no folder ${folder.join('/')}; go back to the top.`,
        );
      },
      atRoot(rootOf(catalog, head)),
    );

    const examples: string[] = [];
    function* files(): Generator<MappedFile> {
      for (const { path, entry } of walkFiles(catalog, top)) {
        const lost = affected.has(path);
        if (lost && examples.length < EXAMPLES) examples.push(display(path));
        yield { folders: partsOf(path).slice(folder.length, -1).map(display), size: entry.size, lost };
      }
    }
    const kept = pins.some(({ snapshot, by }) => snapshot === head?.number && by === 'owner');
    return { region: mapRegions(folder.at(-1) ?? '', files()), examples, kept };
  });
}
