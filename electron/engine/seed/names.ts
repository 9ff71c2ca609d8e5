// What copying does to names: a Mac decomposes them, FAT changes their case, and a mirror escapes them.
import { isUtf8 } from 'node:buffer';
import { type BytePath, display, fromText, isAscii, toBuffer } from '../tree/names.ts';

const isText = (name: BytePath): boolean => !isAscii(name) && isUtf8(toBuffer(name));

/** The name as the server most likely has it. */
export function restored(name: BytePath): BytePath {
  const bytes = name.replace(/~%([\dA-F]{2})/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  ) as BytePath;
  return isText(bytes) ? fromText(display(bytes).normalize('NFC')) : bytes;
}

/** Equal for a name or path and whatever copying may have made of it. */
export function loosely(path: BytePath): string {
  return display(restored(path)).toLowerCase();
}

/** Finds by the exact name, or failing that, loosely. */
export function nameFinder<Item>(
  items: Item[],
  nameOf: (item: Item) => BytePath,
): (name: BytePath) => Item | undefined {
  const exact = new Map(items.map((item) => [nameOf(item), item]));
  let loose: Map<string, Item> | undefined;
  return (name) =>
    exact.get(name) ??
    (loose ??= new Map(items.map((item) => [loosely(nameOf(item)), item]))).get(loosely(name));
}
