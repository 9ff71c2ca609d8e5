// Which copy to recover from: the most complete, then the newest. Pure.
//
// Complete means lacking nothing that the server had at the time. It does not mean having the most files, or a copy
// would win by sleeping through a clean-up. So counts are compared only to size a gap that is known to be there.
import { formatCount, plural } from '#shared/format.ts';
import { groupBy } from '../collections.ts';
import { type Candidate, candidateOf, type Contender } from './offer.ts';
import { fellSharply } from './thinning.ts';

export interface Ranked extends Candidate {
  /** About how many files a recovery from it would lack. 0 only if none is known to. */
  shortfall: number;
  flaws: string[];
}

/** A change on the server that a guard is holding now. */
interface Alarm {
  machine: string;
  since: number;
  harmed: number;
  held: Candidate;
}

/** A machine that fell silent while held has stopped looking, and must not count against the rest for ever. */
function firstAlarm(offers: Map<Contender, Candidate>, before: number): Alarm | undefined {
  const alarms = [...offers].flatMap(([{ machine, copy, isHeard, skew }, held]) =>
    copy.hold && isHeard
      ? [{ machine, since: Date.parse(copy.hold.since) + skew, harmed: copy.hold.files, held }]
      : [],
  );
  return alarms
    .filter(({ since }) => since < before)
    .sort((a, b) => a.since - b.since || byName(a, b))
    .at(0);
}

/** It matched the server while the change was there, or lost many files since the held copy last matched. */
function tookChange({ asOf, files }: Candidate, { since, held }: Alarm): boolean {
  return asOf > held.asOf && (asOf >= since || fellSharply(held.files, files));
}

/** What every copy leaves out is no part of the mirror. */
function ownExcludes(candidates: Candidate[]): (candidate: Candidate) => string[] {
  const common = candidates.reduce(
    (shared, { excludes }) => shared.filter((digest) => excludes.includes(digest)),
    candidates[0]?.excludes ?? [],
  );
  return ({ excludes }) => excludes.filter((digest) => !common.includes(digest));
}

const byName = (a: { machine: string }, b: { machine: string }): number => (a.machine < b.machine ? -1 : 1);
const neverRead = ({ unread, wholeAt }: Candidate): number => (wholeAt === undefined ? unread : 0);

/** A copy keeps what it had where it can no longer read, so it is complete as of when it last could. */
const standsAt = ({ wholeAt, asOf }: Candidate): number => wholeAt ?? asOf;

function assess(candidates: Candidate[], alarm: Alarm | undefined, heldNow: Set<string>): Ranked[] {
  const excludesOf = ownExcludes(candidates);
  // Copies with the same gaps differ only by age, so the newest of them says how large they all are.
  const alike = [
    ...groupBy(candidates, (one) =>
      [excludesOf(one), neverRead(one), one.unfinished && one.machine].join('/'),
    ).values(),
  ].map((group) => {
    const newest = group.reduce((a, b) =>
      b.asOf > a.asOf || (b.asOf === a.asOf && b.files > a.files) ? b : a,
    );
    return { group, files: newest.files };
  });
  const widest = Math.max(...alike.map(({ files }) => files));

  return alike.flatMap(({ group, files }) =>
    group.map((one) => {
      const excluded = excludesOf(one).length;
      const leastGap = neverRead(one) + excluded + Number(one.unfinished);
      const disputed = alarm && !heldNow.has(one.machine) && tookChange(one, alarm) ? alarm : undefined;
      const flaws = [
        one.isAway && 'is on a disk that was not there when it last reported',
        one.mayBeLate && 'has a clock so slow that the snapshot may be from after that time',
        disputed && `has taken a change that ${disputed.machine} is holding as a disaster`,
        one.damage > 0 && `has ${plural(one.damage, 'problem')} to repair`,
        one.unfinished && `never finished its first copy, and has ${plural(one.files, 'file')}`,
        one.unread > 0 && `could not read ${plural(one.unread, 'path')}`,
        excluded > 0 && `leaves out ${formatCount(excluded)} of the patterns that another copy keeps`,
      ].filter((flaw) => typeof flaw === 'string');
      const gap = leastGap > 0 ? Math.max(leastGap, widest - files) : 0;
      return { ...one, flaws, shortfall: gap + one.damage + (disputed ? Math.max(1, disputed.harmed) : 0) };
    }),
  );
}

/** Each test decides only where those before it tie. Less is better. */
const TESTS = {
  dated: ({ mayBeLate }: Ranked) => Number(mayBeLate),
  complete: ({ shortfall }: Ranked) => shortfall,
  atHand: ({ isAway }: Ranked) => Number(isAway),
  newest: (one: Ranked) => -standsAt(one),
  flawless: ({ flaws }: Ranked) => flaws.length,
  latest: ({ asOf }: Ranked) => -asOf,
};

/** The test that tells two copies apart, if any does. */
export function decidingTest(a: Ranked, b: Ranked): keyof typeof TESTS | undefined {
  return (Object.keys(TESTS) as (keyof typeof TESTS)[]).find((name) => TESTS[name](a) !== TESTS[name](b));
}

/** The copies of one mirror that have something to recover from, best first, as of `before`. */
export function rank(contenders: Contender[], before = Infinity): Ranked[] {
  const offers = new Map<Contender, Candidate>();
  for (const contender of contenders) {
    const candidate = candidateOf(contender, before);
    if (candidate) offers.set(contender, candidate);
  }
  const heldNow = new Set(contenders.filter(({ copy }) => copy.hold).map(({ machine }) => machine));
  return assess([...offers.values()], firstAlarm(offers, before), heldNow).sort((a, b) => {
    const test = decidingTest(a, b);
    return test ? TESTS[test](a) - TESTS[test](b) : byName(a, b);
  });
}
