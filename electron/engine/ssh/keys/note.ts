import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';

/** A small record about signing in, with no secret in it. Losing one costs a few tries, so no fault with it counts. */
export class Note<Value> {
  private readonly file: string;

  constructor(
    folder: string,
    subject: string,
    private readonly schema: z.ZodType<Value>,
  ) {
    this.file = path.join(folder, `${createHash('sha256').update(subject).digest('hex').slice(0, 32)}.json`);
  }

  read(): Value | undefined {
    try {
      if (!fs.existsSync(this.file)) return undefined;
      return this.schema.parse(JSON.parse(fs.readFileSync(this.file, 'utf8')));
    } catch {
      return undefined;
    }
  }

  /** Undefined removes it. */
  write(value: Value | undefined): void {
    try {
      if (value === undefined) return fs.rmSync(this.file, { force: true });
      const draft = `${this.file}.${randomUUID()}`;
      fs.mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(draft, JSON.stringify(value));
      fs.renameSync(draft, this.file);
    } catch {
      // The sign-in itself is no worse for it.
    }
  }
}
