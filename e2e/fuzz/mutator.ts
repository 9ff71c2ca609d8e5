// Seeded changes to bytes, text and JSON. The same seed makes the same choices.
import { dice, type Dice } from '../rig/trees.ts';

const EDGES = [0, 1, 2, 31, 32, 63, 64, 127, 128, 255, 256, 4096, 65_535, 65_536]
  .map(BigInt)
  .concat([24n, 31n, 32n, 40n, 53n, 63n, 64n].flatMap((bits) => [(1n << bits) - 1n, 1n << bits]));
/** Each climbs from the trees of a case to the folder that the oracle watches. */
export const ESCAPES = [
  '..',
  '../outside',
  '../outside/secret',
  '../../outside',
  '../../outside/secret',
  'out/secret',
];
const WORDS = [
  ...ESCAPES,
  ...[
    '',
    ' ',
    '.',
    '/',
    '//',
    '~',
    '~nobody',
    '\0',
    '\n',
    '\r',
    '\t',
    '\x1b[2J',
    '\x9b',
    '\u202e',
    '\ufeff',
    '\ud800',
  ],
  ...['é', '日本', '😀', 'İ', '__proto__', 'constructor', 'toString', '-1', '0', '1e999', '9'.repeat(30)],
  ...['0000-01-01T00:00:00.000Z', '9999-12-31T23:59:59.999Z', '2031-02-30T00:00:00Z', 'x'.repeat(300)],
  ...`" ' \\ , ; = # * ** ? ! [ ] ( ) { } % $ : @ | -`.split(' '),
];
const NUMBERS = [
  0,
  -1,
  1,
  0.5,
  255,
  2 ** 31,
  2 ** 32,
  2 ** 53 - 1,
  2 ** 53,
  8.64e15 + 1,
  1e21,
  1e308,
  -1e308,
];
const SHAPES = [null, true, false, [], {}, [null], [[]], [{}], { length: 1 }];
/** Enough that quadratic work shows as the slowest case, and anything worse as a hang. */
const REPEATS = [2, 3, 30, 300, 20_000];

function varint(value: bigint): number[] {
  return value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)];
}

export class Mutator {
  /** What it did, for the report of a fault. */
  readonly log: string[] = [];
  readonly roll: Dice;

  /** An idle one changes nothing. */
  constructor(
    seed: string,
    readonly isIdle = false,
  ) {
    this.roll = dice(seed);
  }

  oneIn(count: number) {
    return !this.isIdle && this.roll.below(count) === 0;
  }

  note(what: string, ...values: unknown[]) {
    const shown = (value) => (Buffer.isBuffer(value) ? value.toString('hex') : JSON.stringify(value));
    this.log.push([what, ...values.map((value) => String(shown(value)).slice(0, 120))].join(' '));
  }

  private several<Value>(value: Value, change: (value: Value) => Value): Value {
    if (this.isIdle) return value;
    let changed = value;
    for (let left = this.roll.pick([1, 1, 1, 2, 2, 4]); left > 0; left--) changed = change(changed);
    return changed;
  }

  /** Fields crowd at the start of a message, and content fills the rest. */
  bytes(sample: Buffer): Buffer {
    const { below, pick, bytes } = this.roll;
    return this.several(sample, (data) => {
      const at = below(Math.min(data.length, pick([16, 512, Infinity, Infinity])) + 1);
      const span = 1 + below(pick([4, 64]));
      const fixed = (width: number, isBigEndian: boolean) => {
        const field = Buffer.alloc(8);
        field.writeBigUInt64LE(BigInt.asUintN(64, pick(EDGES)));
        return isBigEndian ? field.subarray(0, width).reverse() : field.subarray(0, width);
      };
      const over = (put: Buffer) => [put.length, put];
      const [cut, put] = pick([
        () => over(Buffer.of(data[at] ^ (1 << below(8)))),
        () => over(Buffer.of(data[at] + pick([-1, 1]))),
        () => over(Buffer.of(below(16))),
        () => over(fixed(pick([1, 2, 4, 8]), below(2) === 0)),
        () => over(Buffer.from(pick(WORDS))),
        () => over(data.subarray(below(data.length + 1)).subarray(0, span)),
        () => [1, Buffer.from(varint(pick(EDGES)))],
        () => [0, pick([bytes(span), data.subarray(at, at + span)])],
        () => [pick([span, span, data.length]), Buffer.alloc(0)],
      ])();
      this.note(`at ${at} of ${data.length}, ${cut} bytes became`, put);
      return Buffer.concat([data.subarray(0, at), put, data.subarray(at + cut)]);
    });
  }

  /** By tokens and lines. `words` mean something in the format. */
  text(sample: string, words: string[] = []): string {
    const { below, pick } = this.roll;
    return this.several(sample, (text) => {
      const parts = text.match(pick([/\w+|[^]/g, /\w+|[^]/g, /"[^"\n]*"|[^\s,]+|[^]/g, /.*\n|.+/g])) ?? [''];
      const at = below(parts.length);
      const word = () => pick(pick([WORDS, words.length > 0 ? words : WORDS, parts]));
      const repeated = (unit: string) => unit.repeat(Math.min(pick(REPEATS), 60_000 / (unit.length + 1)));
      const put = pick([
        word,
        word,
        () => '',
        () => word() + parts[at],
        () => parts[at] + word(),
        () => repeated(word() + pick(['', word()])) + parts[at],
      ])();
      this.note(
        `${JSON.stringify(
          parts
            .slice(Math.max(0, at - 4), at)
            .join('')
            .slice(-40),
        )} then`,
        parts[at],
        `became ${put.length}:`,
        put,
      );
      return parts.with(at, put).join('');
    });
  }

  /** As an editor might save it, and now and then damaged as bytes. */
  saved(text: string): Buffer {
    const ended = this.oneIn(8) ? text.replaceAll('\n', this.roll.pick(['\r\n', '\r'])) : text;
    const bytes = this.oneIn(8)
      ? Buffer.from(`\ufeff${ended}`, this.roll.pick(['utf8', 'utf16le']))
      : Buffer.from(ended);
    return this.oneIn(8) ? this.bytes(bytes) : bytes;
  }

  /** One member at any depth is replaced, mostly by its own type, or dropped or repeated. */
  value<Value>(sample: Value): Value {
    const { pick } = this.roll;
    const membersOf = (owner) =>
      typeof owner === 'object' && owner !== null
        ? Object.keys(owner).flatMap((key) => [[owner, key], ...membersOf(owner[key])])
        : [];
    return this.several({ sample: structuredClone(sample) }, (top) => {
      const members = membersOf(top);
      const [owner, key] = pick(members);
      const old = owner[key];
      const alike = members
        .map(([other, name]) => other[name])
        .filter((other) => typeof other === typeof old);
      const ownType = {
        number: () => pick([pick(NUMBERS), old + pick([-1, 1])]),
        string: () => pick([() => pick(WORDS), () => pick(ESCAPES), () => this.text(old)])(),
        boolean: () => !old,
        object: () => (Array.isArray(old) ? pick([old.concat(old), old.slice(1), old.toReversed()]) : null),
      }[typeof old];
      const anyType = () => pick(pick([WORDS, NUMBERS, SHAPES, [owner === top ? null : undefined]]));
      owner[key] = structuredClone(pick([ownType, ownType, () => pick(alike), anyType].filter(Boolean))());
      this.note(key, old, 'became', owner[key]);
      return top;
    }).sample;
  }

  json(sample: Buffer): Buffer {
    if (this.isIdle) return sample;
    if (this.oneIn(10)) return Buffer.from(this.text(sample.toString()));
    return Buffer.from(JSON.stringify(this.value(JSON.parse(sample.toString()))));
  }
}
