// The last reading of each host's folder, for the day when the disaster takes that host too.
import { z } from 'zod';
import { sha256 } from '../../hash.ts';
import { HomeFile } from '../../notify/home-file.ts';
import { isoTime } from '../../time.ts';
import { FILE_FAULTS, type Gathered } from './folder.ts';

const savedSchema = z.object({
  savedAt: z.iso.datetime(),
  transport: z.enum(['helper', 'sftp', 'local']),
  clockLead: z.number(),
  files: z.array(
    z.object({
      name: z.string(),
      modifiedAt: z.number().optional(),
      content: z.union([z.enum(FILE_FAULTS), z.object({ base64: z.string() })]),
    }),
  ),
});

/** The reports themselves are kept, so that they can be ranked again as of any time. */
export class SavedReading {
  private readonly file: HomeFile<z.infer<typeof savedSchema>>;

  /** An alias means another host under another ssh_config. */
  constructor(home: string, location: string, sshConfig = '') {
    const id = sha256(JSON.stringify([location, sshConfig])).slice(0, 16);
    this.file = new HomeFile(home, `fleet/reading-${id}`, savedSchema);
  }

  read(): (Gathered & { savedAt: string }) | undefined {
    const saved = this.file.read();
    if (!saved) return undefined;
    const files = saved.files.map(({ name, modifiedAt, content }) => ({
      name,
      modifiedAt,
      content: typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'),
    }));
    return { ...saved, files };
  }

  replaceWith(gathered: Gathered): void {
    const files = gathered.files.map(({ content, ...file }) => ({
      ...file,
      content: typeof content === 'string' ? content : { base64: content.toString('base64') },
    }));
    this.file.write({ ...gathered, savedAt: isoTime(), files });
  }
}
