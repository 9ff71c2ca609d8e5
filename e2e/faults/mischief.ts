// Random changes to a tree. Names are few, so that kinds trade places and moves collide.
import fs from 'node:fs';
import path from 'node:path';
import { curves, type Dice } from '../rig/trees.ts';
import { put, redate } from '../rig/scene.ts';

const NAMES = ['a', 'b', 'c', 'd'];

function* entriesIn(root: string, folder = ''): Generator<{ name: string; stats: fs.Stats }> {
  for (const child of fs.readdirSync(path.join(root, folder)).sort()) {
    const name = path.join(folder, child);
    const stats = fs.lstatSync(path.join(root, name));
    yield { name, stats };
    if (stats.isDirectory()) yield* entriesIn(root, name);
  }
}

export function filesIn(root: string) {
  const files = [...entriesIn(root)].filter(({ stats }) => stats.isFile());
  return new Map(files.map(({ name }) => [name, fs.readFileSync(path.join(root, name), 'utf8')]));
}

/** Makes one change, and says what it was. New content holds the word `author`. */
export function changeAtRandom(root: string, roll: Dice, author: string) {
  const at = (name: string) => path.join(root, name);
  const entries = [...entriesIn(root)];
  const folders = entries.filter(({ stats }) => stats.isDirectory());
  const files = entries.filter(({ stats }) => stats.isFile()).map(({ name }) => name);
  const text = () => `${author} ${curves(roll, roll.pick([1, 3, 200]))}`;
  const parent = roll.pick(['', ...folders.map(({ name }) => name)]);
  const fresh = path.join(parent, roll.pick(NAMES));
  const old = entries.length > 0 ? roll.pick(entries).name : '';
  const file = files.length > 0 ? roll.pick(files) : '';
  const apart = (a: string, b: string) =>
    a !== '' && !`${a}/`.startsWith(`${b}/`) && !`${b}/`.startsWith(`${a}/`);
  const clear = (name: string) => fs.rmSync(at(name), { recursive: true, force: true });
  const replace = (name: string, data: string) => (clear(name), put(root, name, data));

  const changes: Record<string, false | '' | (() => unknown)> = {
    [`write ${fresh}`]: () => replace(fresh, text()),
    [`fill ${fresh}/`]: () => (clear(fresh), NAMES.slice(1).map((name) => put(at(fresh), name, text()))),
    [`make ${fresh}/`]: () => (clear(fresh), fs.mkdirSync(at(fresh))),
    [`link ${fresh}`]: () => (clear(fresh), fs.symlinkSync(roll.pick([...NAMES, '.']), at(fresh))),
    [`extend ${file}`]: file && (() => replace(file, fs.readFileSync(at(file), 'utf8') + text())),
    [`empty ${file}`]: author === 'server' && file && (() => replace(file, '')),
    [`touch ${file}`]: file && (() => redate(at(file))),
    [`chmod ${file}`]: file && (() => fs.chmodSync(at(file), roll.pick([0o444, 0o600, 0o755]))),
    [`remove ${old}`]: old && (() => clear(old)),
    [`copy ${file} ${fresh}`]:
      apart(file, fresh) && (() => replace(fresh, fs.readFileSync(at(file), 'utf8'))),
    [`move ${old} ${fresh}`]: apart(old, fresh) && (() => (clear(fresh), fs.renameSync(at(old), at(fresh)))),
    [`swap ${old} ${file}`]:
      apart(file, old) &&
      (() => {
        fs.renameSync(at(old), at('swapping'));
        fs.renameSync(at(file), at(old));
        fs.renameSync(at('swapping'), at(file));
      }),
  };
  const [words, change] = roll.pick(Object.entries(changes).filter(([, possible]) => possible));

  const locked = folders.filter(({ stats }) => !(stats.mode & 0o200)).map(({ name }) => name);
  for (const { name } of folders) fs.chmodSync(at(name), 0o755);
  (change as () => unknown)();
  for (const { name, stats } of [...entriesIn(root)]) {
    if (stats.isDirectory() && (locked.includes(name) || roll.below(30) === 0)) fs.chmodSync(at(name), 0o555);
  }
  return words;
}
