import { z } from 'zod';
import { answersSchema, NEW_RECOVERY, type Recovery } from '#shared/api/recover.ts';
import { diskPath, makeFolderAndParents, removeAll } from '../engine/disk/files.ts';
import { findRegistration, registrationOf } from '../engine/mirror/registry.ts';
import { mirrorStatus } from '../engine/status/status.ts';
import { readDocument, writeDocument } from '../engine/store/document.ts';
import { type BytePath, fromText, join, parentOf } from '../engine/tree/names.ts';

/** The document's checksum vouches for the results. */
const recoverySchema = z.object({
  mirror: z.string(),
  recovery: z.custom<Recovery>((value) => answersSchema.safeParse(value).success),
});

/** Where each recovery stands. It is kept per user, since the mirror's own disk may be read-only. */
export class Recoveries {
  constructor(private readonly home: string) {}

  find(name: string): Recovery | undefined {
    const id = findRegistration(this.home, name)?.id;
    const kept = id === undefined ? undefined : readDocument(this.fileOf(name), recoverySchema);
    // The name may have passed to another mirror.
    return kept?.mirror === id ? kept?.recovery : undefined;
  }

  of(name: string): Recovery {
    return this.find(name) ?? NEW_RECOVERY;
  }

  all(mirrors: { name: string }[]): Record<string, Recovery> {
    return Object.fromEntries(
      mirrors.flatMap(({ name }) => {
        const recovery = this.find(name);
        return recovery ? [[name, recovery]] : [];
      }),
    );
  }

  /** The report of the result that is on show. */
  reportOf(name: string): BytePath | undefined {
    const { step, apply, restore } = this.of(name);
    const file = step === 'applied' ? apply?.report : restore?.report?.html;
    return file ? diskPath(file) : undefined;
  }

  update(name: string, changes: Partial<Recovery>): void {
    const mirror = registrationOf(this.home, name).id;
    const arrival = changes.step ? this.arrival(name) : {};
    makeFolderAndParents(parentOf(this.fileOf(name)));
    writeDocument(this.fileOf(name), { mirror, recovery: { ...this.of(name), ...changes, ...arrival } });
  }

  end(name: string): void {
    registrationOf(this.home, name);
    removeAll(parentOf(this.fileOf(name)));
  }

  private arrival(name: string): Pick<Recovery, 'since' | 'seen'> {
    const { mirroredAt, lastSync, hold } = mirrorStatus(this.home, name);
    return {
      since: new Date().toISOString(),
      seen: { mirroredAt, triedAt: lastSync?.at ?? null, heldSince: hold?.since ?? null },
    };
  }

  private fileOf(name: string): BytePath {
    return join(diskPath(this.home), fromText(`recoveries/${name}/recovery.json`));
  }
}
