import { mindMemory } from '../memory.ts';
import { type Attributes, readAttributes } from './attributes.ts';
import { ownersIn, wholeDate } from './long-name.ts';
import { PACKET, type Packet, protocolError } from './packets.ts';
import { type Requests, tolerate } from './requests.ts';

/** A listing is held in memory, so an endless one is cut off at whichever limit it meets first. */
const MAX_FOLDER_NAMES = 1_000_000;
const MAX_LISTING_BYTES = 256 * 1024 * 1024;

/** OpenSSH answers with up to 100 names, so two requests fetch a small folder and its end. */
const FIRST_BATCH = 2;
const BATCH_GROWTH = 4;
const LARGEST_BATCH = 128;

export interface RawEntry {
  name: Buffer;
  attributes: Attributes | undefined;
  owner?: string;
  group?: string;
}

/** All that the server lists for an open folder, `.` and `..` included. */
export async function readFolder(requests: Requests, handle: Buffer): Promise<RawEntry[]> {
  const entries: RawEntry[] = [];
  let listingBytes = 0;
  let ended = false;

  const collect = (packet: Packet): number => {
    listingBytes += packet.remaining;
    const count = packet.uint32();
    if (entries.length + count > MAX_FOLDER_NAMES || listingBytes > MAX_LISTING_BYTES) {
      throw protocolError('a folder listing of more than a million names or 256 MiB');
    }
    mindMemory(count);
    for (let index = 0; index < count; index++) entries.push(readEntry(packet));
    return count;
  };

  for (let batch = FIRST_BATCH; !ended; batch = Math.min(batch * BATCH_GROWTH, LARGEST_BATCH)) {
    const answers = await Promise.allSettled(
      Array.from({ length: batch }, () =>
        requests.send(PACKET.readdir, [handle], PACKET.name, collect).catch(tolerate('end-of-file')),
      ),
    );
    // What a server makes of a request past the end does not matter. A failure before the end does.
    for (const answer of answers) {
      if (answer.status === 'rejected') throw answer.reason;
      ended = !answer.value;
      if (ended) break;
    }
  }
  return entries;
}

function readEntry(packet: Packet): RawEntry {
  const name = Buffer.from(packet.bytes());
  if (name.length === 0 || name.includes(0x2f) || name.includes(0)) throw protocolError('an impossible name');
  const longName = packet.bytes();
  const attributes = readAttributes(packet);
  if (attributes) attributes.mtime = wholeDate(attributes.mtime, longName, name);
  return { name, attributes, ...ownersIn(longName) };
}
