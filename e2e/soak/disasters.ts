import fs from 'node:fs';
import type { Dice } from '../rig/trees.ts';
import type { Hands } from './changes.ts';
import { walk } from './tree.ts';

const filesUnder = (root: string) => [...walk(root)].filter(({ stats }) => stats.isFile());

/** Each is far past the guard's limits, in a tree that has a dozen text files. */
export const DISASTERS: Record<string, (hands: Hands, root: string, roll: Dice) => void> = {
  wiped(hands, root) {
    for (const name of fs.readdirSync(root, 'latin1')) hands.clear(name);
  },
  gutted(hands, root) {
    for (const { path } of filesUnder(root).slice(1)) hands.clear(path);
  },
  encrypted(hands, root, roll) {
    for (const { path, stats } of filesUnder(root)) hands.write(path, roll.bytes(Number(stats.size)));
  },
  zeroed(hands, root) {
    for (const { path, stats } of filesUnder(root)) hands.write(path, Buffer.alloc(Number(stats.size)));
  },
};
