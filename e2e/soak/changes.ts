// A day's work on a tree.
import fs from 'node:fs';
import { curves, type Dice, scatterEdits } from '../rig/trees.ts';
import { shown, walk, within } from './tree.ts';

const utf8 = (text: string) => Buffer.from(text).toString('latin1');

// Names are few, so that kinds trade places and moves collide.
const PLAIN_NAMES = [...'abcdef', 'scene.scn', 'take.bin'];
const ODD_NAMES = [
  ...[
    'latin\xe9',
    '\xff\xfe',
    'two\nlines',
    '$(false)',
    '-rf',
    'back\\slash',
    'a:b?',
    ' ',
    '~%41',
    '__proto__',
  ],
  ...['A', 'a.', 'n'.repeat(255), ...['caf\u00e9', 'cafe\u0301', '🎬'].map(utf8)],
];
const FILE_MODES = [0o644, 0o600, 0o444, 0o755, 0o4755];
const FOLDER_MODES = [0o755, 0o700, 0o555, 0o2775];
const DEEPEST = 4;
const LARGE_BYTES = 200_000;
/** The tree is kept near this size, so that whatever grows is not the work. */
const ROOM = { entries: 120, large: 3 };

type Choices = Record<string, false | undefined | '' | (() => unknown)>;

export class Hands {
  private seconds = 1.7e9;

  /** With `keepsDates`, some edits put size and date back, and some are dated this very instant. */
  constructor(
    private readonly root: string,
    private readonly keepsDates: boolean,
  ) {}

  at = (path: string) => within(this.root, path);

  /** Writes in place, so that hard links change too. */
  write(path: string, data: Buffer | string, date: number | 'now' = (this.seconds += 10.25)) {
    const mode = fs.lstatSync(this.at(path), { throwIfNoEntry: false })?.mode;
    if (mode !== undefined && !(mode & 0o200)) fs.chmodSync(this.at(path), mode | 0o200);
    fs.writeFileSync(this.at(path), data);
    if (mode !== undefined && fs.lstatSync(this.at(path)).mode !== mode) fs.chmodSync(this.at(path), mode);
    if (date !== 'now') fs.utimesSync(this.at(path), date, date);
  }

  read = (path: string) => fs.readFileSync(this.at(path));

  clear(path: string) {
    if (!fs.lstatSync(this.at(path), { throwIfNoEntry: false })?.isDirectory())
      return fs.rmSync(this.at(path), { force: true });
    for (const name of fs.readdirSync(this.at(path), 'latin1')) this.clear(`${path}/${name}`);
    fs.rmdirSync(this.at(path));
  }

  fill(folder: string, count: number, roll: Dice) {
    this.clear(folder);
    fs.mkdirSync(this.at(folder));
    for (let number = 0; number < count; number++) this.write(`${folder}/${number}.scn`, curves(roll, 20));
  }

  /** Read-only folders are opened for `work`, and closed again wherever they have gone. */
  unlocked<Result>(work: () => Result) {
    const locked = [...walk(this.root)]
      .filter(({ stats }) => stats.isDirectory() && !(stats.mode & 0o200n))
      .map(({ path, stats }) => ({ folder: fs.openSync(this.at(path), 'r'), mode: Number(stats.mode) }));
    for (const { folder } of locked) fs.fchmodSync(folder, 0o755);
    const result = work();
    for (const { folder, mode } of locked) {
      fs.fchmodSync(folder, mode);
      fs.closeSync(folder);
    }
    return result;
  }

  /** Makes one change, of those whose first word is in `only`, and says what it was. */
  change(roll: Dice, only?: string[]) {
    return this.unlocked(() => {
      const possible = Object.entries(this.choices(roll)).filter(
        ([words, change]) => change && (only?.includes(words.split(' ')[0]) ?? true),
      );
      const [words, change] = roll.pick(possible);
      (change as () => unknown)();
      return words;
    });
  }

  private choices(roll: Dice): Choices {
    const { at, read } = this;
    const entries = [...walk(this.root)];
    const all = (wanted: (stats: fs.BigIntStats) => boolean) =>
      entries.filter(({ stats }) => wanted(stats)).map(({ path }) => path);
    const any = (paths: string[]) => (paths.length > 0 ? roll.pick(paths) : '');
    const depth = (path: string) => path.split('/').length;
    const inside = (folder: string) => entries.filter(({ path }) => path.startsWith(`${folder}/`));
    const folders = all((stats) => stats.isDirectory());
    const larges = all((stats) => stats.isFile() && stats.size >= LARGE_BYTES);
    const file = any(all((stats) => stats.isFile() && stats.size < LARGE_BYTES));
    const [old, folder, large] = [all(() => true), folders, larges].map(any);
    const parent = roll.pick([
      '',
      ...folders.filter((path) => depth(path) < DEEPEST).map((path) => `${path}/`),
    ]);
    const fresh = parent + roll.pick(roll.below(4) ? PLAIN_NAMES : ODD_NAMES);

    const apart = (a: string, b: string) =>
      a && b && !`${a}/`.startsWith(`${b}/`) && !`${b}/`.startsWith(`${a}/`);
    const fits = (from: string, to: string) =>
      inside(from).every(({ path }) => depth(path) - depth(from) + depth(to) <= DEEPEST + 2);
    const hasRoom = entries.length < ROOM.entries;
    const text = () => curves(roll, roll.pick([1, 3, 30, 400]));
    const put = (make: () => unknown) => () => (this.clear(fresh), make());
    const dateOf = (path: string) => fs.lstatSync(at(path)).mtimeMs / 1000;
    const copy = (from: string, to: string) => {
      const stats = fs.lstatSync(at(from));
      if (stats.isSymbolicLink()) return fs.symlinkSync(fs.readlinkSync(at(from), 'buffer'), at(to));
      if (stats.isFile()) return this.write(to, read(from), dateOf(from));
      fs.mkdirSync(at(to));
      for (const name of fs.readdirSync(at(from), 'latin1')) copy(`${from}/${name}`, `${to}/${name}`);
    };
    const [FRESH, FILE, OLD, FOLDER, LARGE] = [fresh, file, old, folder, large].map(shown);

    return {
      [`write ${FRESH}`]: put(() => this.write(fresh, text())),
      [`fill ${FRESH}`]: hasRoom && (() => this.fill(fresh, 1 + roll.below(8), roll)),
      [`folder ${FRESH}`]: hasRoom && put(() => fs.mkdirSync(at(fresh))),
      [`link ${FRESH}`]: put(() => fs.symlinkSync(roll.pick([...PLAIN_NAMES, '.', '..']), at(fresh))),
      [`render ${FRESH}`]:
        larges.length < ROOM.large &&
        put(() =>
          this.write(fresh, roll.below(2) ? roll.bytes(300_000 + roll.below(700_000)) : curves(roll, 8000)),
        ),
      [`patch ${LARGE}`]:
        large && (() => this.write(large, scatterEdits(read(large), roll, 1 + roll.below(6)))),
      [`version ${LARGE} as ${FRESH}`]:
        larges.length < ROOM.large &&
        apart(large, fresh) &&
        put(() => this.write(fresh, scatterEdits(read(large), roll, 3))),
      [`edit ${FILE}`]: file && (() => this.write(file, text())),
      [`extend ${FILE}`]: file && (() => this.write(file, read(file) + curves(roll, 2))),
      [`save ${FILE} this instant`]: this.keepsDates && file && (() => this.write(file, text(), 'now')),
      [`retype ${FILE} under its size and date`]:
        this.keepsDates &&
        file &&
        (() => this.write(file, curves(roll, 500).slice(0, read(file).length), dateOf(file))),
      [`empty ${FILE}`]: roll.below(3) === 0 && file && (() => this.write(file, '')),
      [`touch ${FILE}`]: file && (() => this.write(file, read(file))),
      [`chmod ${FILE}`]: file && (() => fs.chmodSync(at(file), roll.pick(FILE_MODES))),
      [`chmod ${FOLDER}/`]: folder && (() => fs.chmodSync(at(folder), roll.pick(FOLDER_MODES))),
      [`remove ${OLD}`]: old && (() => this.clear(old)),
      [`remove ${FOLDER}/`]: !hasRoom && folder && (() => this.clear(folder)),
      [`hard-link ${FILE} as ${FRESH}`]: apart(file, fresh) && put(() => fs.linkSync(at(file), at(fresh))),
      [`copy ${FILE} to ${FRESH}`]: apart(file, fresh) && put(() => copy(file, fresh)),
      [`copy ${FOLDER}/ to ${FRESH}`]:
        hasRoom &&
        apart(folder, fresh) &&
        fits(folder, fresh) &&
        inside(folder).every(({ path }, index) => index < 15 && !larges.includes(path)) &&
        put(() => copy(folder, fresh)),
      [`move ${OLD} to ${FRESH}`]:
        apart(old, fresh) && fits(old, fresh) && put(() => fs.renameSync(at(old), at(fresh))),
      [`move ${FOLDER}/ to ${FRESH}`]:
        apart(folder, fresh) && fits(folder, fresh) && put(() => fs.renameSync(at(folder), at(fresh))),
      [`swap ${OLD} and ${FILE}`]:
        apart(old, file) &&
        fits(old, file) &&
        (() => {
          fs.renameSync(at(old), at('swapping'));
          fs.renameSync(at(file), at(old));
          fs.renameSync(at('swapping'), at(file));
        }),
    };
  }
}
