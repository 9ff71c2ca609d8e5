// What the window may show of a file's bytes. Markup, SVG included, is only ever text.
import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import { imageMeta } from 'image-meta';
import type { Picture, Preview, TextLine } from '#shared/api/files.ts';
import { decodeText } from '../text.ts';

export const MAX_PREVIEW_BYTES = 16 << 20;
/** A small file can declare a picture that takes gigabytes to draw. */
const MAX_PIXELS = 50_000_000;
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 1000;
const CONTEXT_LINES = 3;
const MAX_EDITS = 2000;
const DIFF_TIMEOUT_MS = 2000;
const SNIFFED_BYTES = 8192;
// eslint-disable-next-line no-control-regex
const RASTER = /^(\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4})/s;
// eslint-disable-next-line no-control-regex
const NOT_TEXT = /[\0-\x08\x0e-\x1a\x1c-\x1f]/;

function asPicture(bytes: Buffer): Picture | 'too-large' | undefined {
  if (!RASTER.test(bytes.toString('latin1', 0, 12))) return undefined;
  try {
    const { width, height } = imageMeta(bytes);
    if (!width || !height) return undefined;
    if (width * height > MAX_PIXELS) return 'too-large';
    return { kind: 'picture', base64: bytes.toString('base64'), width, height };
  } catch {
    return undefined;
  }
}

function asText(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const sample = decodeText(start);
  if (NOT_TEXT.test(sample)) return undefined;
  // Nearly any bytes are valid UTF-16, so without its mark it must read as mostly ASCII.
  const isMarked = /^(\xff\xfe|\xfe\xff)/.test(start.toString('latin1', 0, 2));
  const isPlain = sample.replace(/[^\t\n -~]/g, '').length >= sample.length * 0.7;
  return isMarked || isPlain || (!start.includes(0) && isUtf8(bytes)) ? decodeText(bytes) : undefined;
}

function changedLines(before: string, after: string, context: number): TextLine[] | undefined {
  const limits = { context, maxEditLength: MAX_EDITS, timeout: DIFF_TIMEOUT_MS };
  return structuredPatch('', '', before, after, '', '', limits)?.hunks.flatMap((hunk) => {
    let { oldStart: old, newStart: now } = hunk;
    const lines: TextLine[] = now > 1 ? [{ kind: 'gap', number: null, text: '' }] : [];
    for (const line of hunk.lines) {
      const text = line.slice(1);
      if (line.startsWith('-')) lines.push({ kind: 'removed', number: old++, text });
      else if (line.startsWith('+')) lines.push({ kind: 'added', number: now++, text });
      else if (line.startsWith(' ')) {
        lines.push({ kind: 'same', number: now++, text });
        old++;
      }
    }
    return lines;
  });
}

function bounded(all: TextLine[], comparison: 'none' | 'shown' | 'equal' | 'impossible'): Preview {
  const lines = all.slice(0, MAX_LINES);
  return {
    kind: 'text',
    comparison,
    cut: all.length > MAX_LINES || lines.some(({ text }) => text.length > MAX_LINE_LENGTH),
    lines: lines.map((line) => ({ ...line, text: line.text.slice(0, MAX_LINE_LENGTH) })),
  };
}

/** `before` is the version to compare with; null if one was asked for and cannot be had. */
export function previewOf(bytes: Buffer, before?: Buffer | null, context = CONTEXT_LINES): Preview {
  const picture = asPicture(bytes);
  if (picture === 'too-large') return { kind: 'none', cause: 'too-large' };
  if (picture) {
    const old = before ? asPicture(before) : undefined;
    return typeof old === 'object' ? { ...picture, before: old } : picture;
  }
  const text = asText(bytes);
  if (text === undefined) return { kind: 'none', cause: 'binary' };
  const old = before ? asText(before) : undefined;
  const changes = old === undefined || old === text ? undefined : changedLines(old, text, context);
  if (changes) return bounded(changes, 'shown');
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n', MAX_LINES + 1);
  return bounded(
    lines.map((line, index) => ({ kind: 'same', number: index + 1, text: line })),
    before === undefined ? 'none' : old === text ? 'equal' : 'impossible',
  );
}
