import { inflateSync } from 'node:zlib';
import { z } from 'zod';
import type { Inbox } from '../../remote/helper/inbox.ts';
import { launch } from '../../remote/helper/launch.ts';
import type { Pipe } from '../../remote/helper/remote.ts';
import { protocolError } from '../../remote/remote.ts';
import { fromText } from '../../tree/names.ts';
import { MAX_REPORT_BYTES } from '../report.ts';
import { FILE_FAULTS, folderError, type Gathered, MAX_NAMES, MAX_TOTAL_BYTES } from './folder.ts';
import program from './gather.py?raw';

export const GATHER = program;

const headSchema = z.object({
  size: z.int().min(0).max(MAX_REPORT_BYTES),
  refusal: z.enum(['missing', 'unreadable', 'huge']).optional(),
  now: z.number().optional(),
  name: z.string().max(1024).optional(),
  modifiedAt: z.number().optional(),
  fault: z.enum(FILE_FAULTS).optional(),
  end: z.boolean().optional(),
});

async function receive(inbox: Inbox, pipe: Pipe, folder: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let piece; (piece = await inbox.takeUpTo(Infinity)); pieces.push(piece))
    if (inbox.heard > MAX_TOTAL_BYTES) throw folderError('huge', folder);
  try {
    return inflateSync(Buffer.concat(pieces), { maxOutputLength: MAX_TOTAL_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? folderError('huge', folder) : await pipe.whyClosed();
  }
}

function headOf(line: string): z.infer<typeof headSchema> {
  try {
    return headSchema.parse(JSON.parse(line));
  } catch {
    throw protocolError("a garbled listing of the fleet's folder");
  }
}

/** Undefined if the server cannot run the program. */
export async function gatherByHelper(pipe: Pipe, folder: string): Promise<Gathered | undefined> {
  const inbox = (await launch(pipe.stream, GATHER))?.inbox;
  if (!inbox) return undefined;
  const askedAt = Date.now();
  const request = { folder: fromText(folder), maxBytes: MAX_REPORT_BYTES, maxNames: MAX_NAMES };
  pipe.stream.write(`${JSON.stringify(request)}\n`);
  const stream = await receive(inbox, pipe, folder);

  const gathered: Gathered = { transport: 'helper', clockLead: 0, files: [] };
  for (let at = 0; gathered.files.length <= MAX_NAMES;) {
    const start = stream.indexOf('\n', at) + 1;
    const { size, refusal, now, name, modifiedAt, fault, end } = headOf(stream.toString('utf8', at, start));
    at = start + size;
    if (refusal) throw folderError(refusal, folder);
    if (end) return gathered;
    if (now !== undefined) gathered.clockLead = now - askedAt;
    if (name) gathered.files.push({ name, modifiedAt, content: fault ?? stream.subarray(start, at) });
  }
  throw folderError('huge', folder);
}
