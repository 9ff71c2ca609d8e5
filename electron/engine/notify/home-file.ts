// Small records of what has been told to whom. They are this user's, and never go in a mirror's folder.
import type { z } from 'zod';
import { diskPath, makeFolderAndParents, removeAll, writeAtomically } from '../disk/files.ts';
import { readJson } from '../store/document.ts';
import { type BytePath, fromText, join, parentOf } from '../tree/names.ts';

/** Losing one of these costs a repeated message at worst, so no fault with it stops a sync or an alert. */
export class HomeFile<Value> {
  private readonly path: BytePath;

  constructor(
    home: string,
    name: string,
    private readonly schema: z.ZodType<Value>,
  ) {
    this.path = join(join(diskPath(home), fromText('alerts')), fromText(`${name}.json`));
  }

  read(): Value | undefined {
    try {
      return readJson(this.path, this.schema);
    } catch {
      return undefined;
    }
  }

  /** Null removes it. */
  write(value: Value | null): void {
    try {
      if (value === null) return removeAll(this.path);
      makeFolderAndParents(parentOf(this.path));
      writeAtomically(this.path, `${JSON.stringify(value, undefined, 1)}\n`);
    } catch {
      // A full disk is just when an alert must still go out.
    }
  }
}
