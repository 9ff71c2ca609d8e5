import path from 'node:path';
import { z } from 'zod';
import { DAY_MS } from '../../time.ts';
import { Note } from './note.ts';

const schema = z.object({ key: z.string().optional(), handedOverAt: z.number().optional() });

/** What got into one account when the first try did not, so that later syncs leave no refusals in the server's log. */
export class Habit {
  private readonly note: Note<z.infer<typeof schema>>;
  /** A fingerprint. */
  readonly key: string | undefined;
  /** It lasts a day, so that a plain key installed since gets its turn. */
  readonly needsOpenSsh: boolean;

  constructor(acceptedHostKeys: string, account: string) {
    this.note = new Note(path.join(path.dirname(acceptedHostKeys), 'sign-in', 'habits'), account, schema);
    const { key, handedOverAt = 0 } = this.note.read() ?? {};
    this.key = key;
    this.needsOpenSsh = Math.abs(Date.now() - handedOverAt) < DAY_MS;
  }

  learnKey(key: string): void {
    if (key !== this.key) this.note.write({ key });
  }

  learnHandover(): void {
    if (!this.needsOpenSsh) this.note.write({ handedOverAt: Date.now() });
  }
}
