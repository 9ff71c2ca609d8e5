// A three-way merge of lines that keeps every byte as it was. Pure.
import { isAscii, isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';

export const MAX_MERGE_BYTES = 2 << 20;
/** Lines added or removed by one side. A diff takes time by the square of this, and a clock would make plans vary. */
const MAX_EDITS = 2000;
// eslint-disable-next-line no-control-regex
const BINARY = /[\x00-\x08\x0e-\x19\x1c-\x1f]/;

/** The ancestor's lines from `start` to `end` give way to `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

interface Coding {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

/** One character for each byte or 16-bit unit, so that even what is not valid text comes back the same. */
const BYTES: Coding = {
  decode: (bytes) => bytes.toString('latin1'),
  encode: (text) => Buffer.from(text, 'latin1'),
};
const WIDE: Record<string, Coding> = {
  fffe: { decode: (bytes) => bytes.toString('utf16le'), encode: (text) => Buffer.from(text, 'utf16le') },
  feff: {
    decode: (bytes) => Buffer.from(bytes).swap16().toString('utf16le'),
    encode: (text) => Buffer.from(text, 'utf16le').swap16(),
  },
};

const codingOf = (bytes: Buffer): Coding =>
  (bytes.length % 2 === 0 && WIDE[bytes.toString('hex', 0, 2)]) || BYTES;
const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

export function isMergeable(bytes: Buffer): boolean {
  return bytes.length > 0 && bytes.length <= MAX_MERGE_BYTES && !BINARY.test(codingOf(bytes).decode(bytes));
}

/** Its last line stops short of one that `whole` has. */
function endsMidLine(lines: string[], whole: string[]): boolean {
  const last = lines.at(-1) ?? '';
  if (/[\r\n]$/.test(last)) return false;
  const longer = whole.filter((line) => line.startsWith(last));
  return longer.length > 0 && !longer.some((line) => /^[\r\n]*$/.test(line.slice(last.length)));
}

function looksTruncated(ancestor: string[], side: string[]): boolean {
  const lostItsEnd =
    side.length < ancestor.length && side.every((line, index) => ancestor[index]?.startsWith(line));
  return lostItsEnd || endsMidLine(side, ancestor) || endsMidLine(ancestor, side);
}

function hunksOf(ancestor: string[], side: string[]): Hunk[] | undefined {
  const changes = diffArrays(ancestor, side, { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const lines = added ? value : [];
    const last = hunks.at(-1);
    if (last?.end === start) Object.assign(last, { end: at, lines: last.lines.concat(lines) });
    else hunks.push({ start, end: at, lines });
  }
  return hunks;
}

/** Changes that touch, with no line between them, conflict unless they are the same. */
function combine(ancestor: string[], hunks: Hunk[]): string | undefined {
  let text = '';
  let last: Hunk | undefined;
  for (const hunk of hunks.sort((a, b) => a.start - b.start)) {
    const lines = hunk.lines.join('');
    if (hunk.start === last?.start && hunk.end === last.end && lines === last.lines.join('')) continue;
    if (last && hunk.start <= last.end) return undefined;
    text += ancestor.slice(last?.end ?? 0, hunk.start).join('') + lines;
    last = hunk;
  }
  return text + ancestor.slice(last?.end ?? 0).join('');
}

/** Undefined unless all three are whole text, written the same way, and the two sides' changes lie apart. */
export function mergeText(ancestor: Buffer, mirror: Buffer, server: Buffer): Buffer | undefined {
  const coding = codingOf(ancestor);
  if (![ancestor, mirror, server].every((bytes) => isMergeable(bytes) && codingOf(bytes) === coding))
    return undefined;
  const mixesEncodings = !isAscii(mirror) && !isAscii(server) && isUtf8(mirror) !== isUtf8(server);
  if (mixesEncodings) return undefined;

  const lines = linesOf(coding.decode(ancestor));
  const hunks: Hunk[] = [];
  for (const bytes of [mirror, server]) {
    const side = linesOf(coding.decode(bytes));
    const own = looksTruncated(lines, side) ? undefined : hunksOf(lines, side);
    if (!own) return undefined;
    hunks.push(...own);
  }
  const merged = combine(lines, hunks);
  return merged ? coding.encode(merged) : undefined;
}
