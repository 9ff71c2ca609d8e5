import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { must, run } from './process.ts';

export { differences } from './differences.ts';

export type Dice = ReturnType<typeof dice>;

const CHANNELS = 'translateX translateY translateZ rotateX rotateY rotateZ scale jawOpen'.split(' ');
const DEPARTMENTS = ['anim', 'layout', 'light', 'fx'];
const SUBJECTS = ['hero', 'crowd', 'prop', 'set', 'cam'];
const LONGEST_EDIT = 4096;

/** Repeatable numbers and incompressible bytes. */
export function dice(seed: string | number) {
  const key = crypto.createHash('sha256').update(String(seed)).digest();
  const stream = crypto.createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  const bytes = (count: number) => stream.update(Buffer.alloc(count));
  const below = (limit: number) => bytes(6).readUIntBE(0, 6) % limit;
  return { bytes, below, pick: <Item>(items: Item[]) => items[below(items.length)] };
}

/** Writes a file and the folders above it, and returns its path. */
export function write(root: string, name: string, data: string | Uint8Array) {
  const file = path.join(root, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, data);
  return file;
}

/** Removes a tree, whatever modes a test left in it. */
export async function remove(root: string) {
  await run('chmod', ['-R', 'u+rwX', root]);
  await must('rm', ['-rf', root]);
}

/** Text shaped like animation curves: it compresses about threefold. */
export function curves(roll: Dice, lines: number) {
  const noise = roll.bytes(lines * 8);
  let text = '';
  for (let at = 0; at < noise.length; at += 8) {
    const control = `ctl_${noise[at] % 40}.${CHANNELS[noise[at + 1] % CHANNELS.length]}`;
    const value = (noise.readInt32BE(at + 4) / 1e7).toFixed(4);
    text += `key ${control} frame ${1001 + noise[at + 2]} value ${value};\n`;
  }
  return text;
}

/** A film's tree of small scene files, 25 to a folder, dated over a year. Returns their names. */
export function film(root: string, roll: Dice, count: number) {
  return Array.from({ length: count }, (_, index) => {
    const shot = `seq${Math.floor(index / 2500)}/shot${Math.floor(index / 100) % 25}`;
    const department = DEPARTMENTS[Math.floor(index / 25) % DEPARTMENTS.length];
    const name = `${shot}/${department}/${roll.pick(SUBJECTS)}_${index}_v${roll.below(40)}.scn`;
    const file = write(root, name, curves(roll, roll.below(20) ? 4 + roll.below(40) : 200 + roll.below(400)));
    const when = 1.7e9 + roll.below(3e13) / 1e6;
    fs.utimesSync(file, when, when);
    return name;
  });
}

/** `data` with `count` scattered changes of up to 4 KiB: overwrites, insertions and cuts in turn. */
export function scatterEdits(data: Buffer, roll: Dice, count: number) {
  const places = Array.from({ length: count }, () => roll.below(data.length - LONGEST_EDIT));
  const parts = [];
  let from = 0;
  for (const [index, place] of places.sort((a, b) => a - b).entries()) {
    const edit = ['overwrite', 'insert', 'cut'][index % 3];
    const size = 1 + roll.below(LONGEST_EDIT);
    parts.push(data.subarray(from, Math.max(from, place)), roll.bytes(edit === 'cut' ? 0 : size));
    from = Math.max(from, place + (edit === 'insert' ? 0 : size));
  }
  return Buffer.concat([...parts, data.subarray(from)]);
}
