// Says why the first of a ranking comes first, and what might argue for another. Pure.
import type { BestCopy, Offer } from '#shared/fleet.ts';
import { formatCount, formatDuration, plural } from '#shared/format.ts';
import { snapshotId } from '../store/snapshot.ts';
import { DAY_MS, isoTime } from '../time.ts';
import { decidingTest, type Ranked } from './rank.ts';
import type { SnapshotRow } from './report.ts';
import { fellSharply } from './thinning.ts';

/** A loss that is older than this has been lived with. */
const RECENT_MS = 7 * DAY_MS;

const flawsOf = ({ flaws }: Ranked): string => flaws.join(', and ');
const span = (milliseconds: number): string =>
  milliseconds < 1000 ? 'a moment' : formatDuration(milliseconds / 1000);

export function offerOf({ number, asOf, files, bytes, flaws }: Ranked): Offer {
  return { snapshot: snapshotId(number), asOf: isoTime(Math.max(0, asOf)), files, bytes, flaws };
}

function reasonFor(best: Ranked, next: Ranked | undefined): string {
  if (!next) return 'No other copy has a snapshot to offer.';
  const kind = best.shortfall === 0 ? 'complete copies' : 'copies that lack the least';
  const test = decidingTest(best, next);
  if (test === undefined) return `It ties with ${next.machine} as the newest of the ${kind}.`;
  if (test === 'newest' || test === 'latest') return `It is the newest of the ${kind}.`;
  const merit = {
    dated: 'is surely from before that time',
    complete: best.shortfall === 0 ? 'is the only complete copy' : 'lacks the least',
    atHand: 'is at hand',
    flawless: 'is as new as any',
  }[test];
  return `It ${merit}; the next, ${next.machine}, ${flawsOf(next)}.`;
}

const rowsOf = (one: Ranked): SnapshotRow[] => [
  ...one.earlier,
  [one.number, one.takenAt, one.files, one.bytes],
];

/** Another copy may have taken the same loss sooner, and would be the answer for any later time. */
function firstTaken(whole: SnapshotRow, fallen: SnapshotRow, others: Ranked[]): number {
  return others
    .map(rowsOf)
    .flatMap((rows) =>
      rows.filter(
        ([, at, files], place) => at > whole[1] && fellSharply((rows[place - 1] ?? whole)[2], files),
      ),
    )
    .reduce((first, [, at]) => Math.min(first, at), fallen[1]);
}

/** No ranking can tell a clean-up from a disaster, so a large loss is put to the reader. */
function lossCautions(best: Ranked, others: Ranked[]): string[] {
  const rows = rowsOf(best);
  const index = rows.findLastIndex(
    ([, at, files], place) => best.asOf - at < RECENT_MS && fellSharply(rows[place - 1]?.[2] ?? 0, files),
  );
  const [whole, fallen] = [rows[index - 1], rows[index]];
  if (whole && fallen) {
    return [
      `Its snapshot ${snapshotId(fallen[0])} has ${formatCount(whole[2] - fallen[2])} fewer files than ${snapshotId(whole[0])}. If that was not meant, look before ${isoTime(firstTaken(whole, fallen, others))}.`,
    ];
  }
  const larger = others.find(({ files, asOf }) => asOf < best.asOf && fellSharply(files, best.files));
  if (!larger) return [];
  return [
    `${larger.machine} is older, but has ${plural(larger.files - best.files, 'more file')}. If their loss was not meant, look before it happened.`,
  ];
}

export function bestOf([best, ...others]: Ranked[]): BestCopy | null {
  if (!best) return null;
  const newest = others.reduce((a, b) => (b.asOf > a.asOf ? b : a), best);
  return {
    machine: best.machine,
    ...offerOf(best),
    reason: reasonFor(best, others[0]),
    cautions: [
      ...(best.flaws.length > 0 ? [`It ${flawsOf(best)}.`] : []),
      ...(newest === best
        ? []
        : [`${newest.machine} is newer by ${span(newest.asOf - best.asOf)}, but ${flawsOf(newest)}.`]),
      ...lossCautions(best, others),
    ],
  };
}
