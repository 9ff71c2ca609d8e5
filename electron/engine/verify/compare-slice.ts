// The background comparison with the server, a slice at a time.
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { scanSource } from '../prospect/prospect.ts';
import { withSource } from '../reach/reach.ts';
import { writeInBackground } from '../store/background.ts';
import { isoTime } from '../time.ts';
import { ROOT } from '../tree/names.ts';
import { withFindings } from './findings.ts';
import { compareWithSource, sourceProblems } from './source.ts';

/** Each slice scans the server again, so it is longer than one that reads the disk. */
const SLICE_SECONDS = 180;

export function compareSlice(name: string, context: Context, seconds = SLICE_SECONDS): Promise<void> {
  const mirror = loadMirror(context.home, name);
  return writeInBackground(mirror, context, async (store, meter, yielding) => {
    const { rotted: known, lastVerify, comparing = { startedAt: isoTime(), after: ROOT } } = store.state;
    const comparison = await withSource(mirror, yielding, meter, async (remote) => {
      if (!remote.computer) {
        const message = 'Over SFTP alone, comparing would download every file; verify by hand to do that.';
        throw new LifeboatError('helper-unavailable', message);
      }
      const sighting = await scanSource(mirror, store, remote, meter);
      return compareWithSource(remote, sighting, known, meter, { after: comparing.after, seconds });
    });

    // Each sync follows up those that were known, and drops the ones that have been mended.
    const rotted = [...new Map([...known, ...comparison.rotted].map((file) => [file.path, file])).values()];
    const { files, bytes } = lastVerify ?? { files: 0, bytes: 0 };
    const found = sourceProblems({ rotted: comparison.rotted, unreadable: [] });
    const { stoppedAt } = comparison;
    store.update({
      rotted,
      ...(found.length > 0 &&
        withFindings({ ...store.state, rotted }, { at: isoTime(), files, bytes }, found)),
      ...(stoppedAt === undefined
        ? { comparing: undefined, comparedAt: comparing.startedAt }
        : { comparing: { ...comparing, after: stoppedAt } }),
    });
  });
}
