import { isUtf8 } from 'node:buffer';

/**
 * A name or a `/`-separated path as its raw bytes, one character each (Latin-1). A server's names need not be
 * text; held this way they still sort in byte order and serve as map keys.
 */
export type BytePath = string & { readonly bytes: unique symbol };

export const ROOT = '' as BytePath;

const NOT_ASCII = /[\x80-\xff]/;

export function fromBuffer(bytes: Buffer): BytePath {
  return bytes.toString('latin1') as BytePath;
}

export function toBuffer(path: BytePath): Buffer {
  return Buffer.from(path, 'latin1');
}

export function fromText(text: string): BytePath {
  return fromBuffer(Buffer.from(text));
}

export function isAscii(path: BytePath): boolean {
  return !NOT_ASCII.test(path);
}

/** Splits into whole UTF-8 characters and stray bytes. */
export function characters(path: BytePath): { bytes: BytePath; valid: boolean }[] {
  const runs =
    path.match(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|./gs) ?? [];
  return (runs as BytePath[]).map((bytes) => ({ bytes, valid: isUtf8(toBuffer(bytes)) }));
}

/** The text of a path. A byte that is not UTF-8 is written `\xNN`. */
export function display(path: BytePath): string {
  if (isAscii(path)) return path;
  const buffer = toBuffer(path);
  if (isUtf8(buffer)) return buffer.toString();
  return characters(path)
    .map(({ bytes, valid }) =>
      valid ? display(bytes) : toBuffer(bytes).toString('hex').replace(/../g, '\\x$&'),
    )
    .join('');
}

/** `name` is bytes too, or an ASCII literal. */
export function join(folder: BytePath, name: string): BytePath {
  if (name === '') return folder;
  return (folder === '' ? name : `${folder}/${name}`) as BytePath;
}

export function parentOf(path: BytePath): BytePath {
  return path.slice(0, Math.max(0, path.lastIndexOf('/'))) as BytePath;
}

export function nameOf(path: BytePath): BytePath {
  return path.slice(path.lastIndexOf('/') + 1) as BytePath;
}

export function partsOf(path: BytePath): BytePath[] {
  return path === '' ? [] : (path.split('/') as BytePath[]);
}

/** Every folder that holds one of `paths`, at any depth, the root included. */
export function ancestorsOf(paths: Iterable<BytePath>): Set<BytePath> {
  const folders = new Set<BytePath>();
  for (const path of paths) {
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

/** Whether `path`, or a folder below the root that holds it, passes. */
export function isUnder(path: BytePath, passes: (path: BytePath) => boolean): boolean {
  return path !== ROOT && (passes(path) || isUnder(parentOf(path), passes));
}

/** Whether a name from a server names one thing inside its folder, and nothing else. */
export function isPlainName(name: string): boolean {
  return name !== '' && name !== '.' && name !== '..' && !name.includes('/') && !name.includes('\0');
}

export function byName(a: { name: BytePath }, b: { name: BytePath }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}
