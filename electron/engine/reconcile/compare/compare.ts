// What the window shows of the two versions of a row, and of their merge.
import type { Comparison, Side, TextPreview } from '#shared/api/review.ts';
import { toFailure } from '#shared/errors.ts';
import { previewOf } from '../../history/preview.ts';
import { contentOf } from '../../history/view.ts';
import { loadMirror } from '../../mirror/mirror.ts';
import type { Entry } from '../../tree/entry.ts';
import { display } from '../../tree/names.ts';
import type { Finding } from '../findings.ts';

const UNFOLDED_LINES = 500;

interface Materials {
  /** Undefined where the entry says all that there is to say. */
  server: Buffer | Side | undefined;
  merged: Buffer | undefined;
  unfolded: boolean;
}

function withoutContent(entry: Entry | undefined): Side {
  if (!entry) return { kind: 'absent' };
  if (entry.kind === 'folder') return { kind: 'folder' };
  if (entry.kind === 'link') return { kind: 'link', target: display(entry.target) };
  return entry.size === 0 ? { kind: 'empty' } : { kind: 'none', cause: 'too-large' };
}

async function readMirror(
  home: string,
  name: string,
  { path, mirror: entry }: Finding,
): Promise<Buffer | Side> {
  if (entry?.kind !== 'file' || entry.size === 0) return withoutContent(entry);
  try {
    // If its place is not its path, the search by hash finds it.
    const content = await contentOf(loadMirror(home, name).layout, { path, place: path, entry });
    return typeof content === 'string' ? { kind: 'none', cause: content } : content;
  } catch (error) {
    return { kind: 'failed', failure: toFailure(error) };
  }
}

function sideOf(content: Buffer | Side): Side {
  if (!Buffer.isBuffer(content)) return content;
  return content.equals(Buffer.alloc(content.length)) ? { kind: 'zeros' } : previewOf(content);
}

export async function compareVersions(
  home: string,
  name: string,
  finding: Finding,
  { merged, unfolded, ...fetched }: Materials,
): Promise<Comparison> {
  const ours = await readMirror(home, name, finding);
  const theirs = fetched.server ?? withoutContent(finding.server);
  const [mirror, server] = [sideOf(ours), sideOf(theirs)];

  function between(before: Buffer | Side, after: Buffer | Side | undefined): TextPreview | null {
    if (!Buffer.isBuffer(before) || !Buffer.isBuffer(after)) return null;
    const preview = previewOf(after, before, unfolded ? UNFOLDED_LINES : undefined);
    return preview.kind === 'text' ? preview : null;
  }

  const from = Buffer.isBuffer(theirs) ? 'server' : 'mirror';
  const merging = between(from === 'server' ? theirs : ours, merged);
  return {
    mirror,
    server,
    changes: mirror.kind === 'text' && server.kind === 'text' ? between(ours, theirs) : null,
    merge: merging && { from, changes: merging },
  };
}
