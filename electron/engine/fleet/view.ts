// From the files of the fleet's folder to what is shown of them. Pure.
import type { FleetCopy, FleetMirror, FleetView, ReportProblem } from '#shared/fleet.ts';
import { formatDuration } from '#shared/format.ts';
import { groupBy } from '../collections.ts';
import { isoTime } from '../time.ts';
import { ageOf, FUTURE_MS, type Timing, timingOf } from './clocks.ts';
import { type FolderFile, type Gathered, isReportName } from './gather/folder.ts';
import type { Contender } from './offer.ts';
import { rank } from './rank.ts';
import { bestOf, offerOf } from './reasons.ts';
import { type Fault, parseReport, type Report, type ReportedCopy } from './report.ts';

const MARKER = /\.expected$/;
const DETAILS = {
  'not-a-file': 'it is a link, pipe, device or folder, and was not opened',
  oversized: 'it is larger than 64 KiB, and was not read',
  unreadable: 'this account cannot read it',
};

export interface Question {
  location: string;
  now: number;
  before: number | undefined;
  minCopies: number;
  /** Mirrors that should be there, whether or not any machine has one. */
  declared: string[];
}

interface Entry {
  shown: FleetCopy;
  /** Undefined if its dates cannot be believed. */
  contender: Contender | undefined;
}

function reportIn({ name, content }: FolderFile): Report | Fault {
  if (typeof content === 'string') return { kind: content, detail: DETAILS[content] };
  if (!isReportName(name))
    return { kind: 'misnamed', detail: 'it is neither MACHINE.json nor MACHINE.expected' };
  const report = parseReport(content);
  // The server vouches only for the name of the file: a confined key may write anything into its own.
  if ('kind' in report || `${report.machine}.json`.normalize() === name.normalize()) return report;
  return { kind: 'misnamed', detail: `it claims to be from "${report.machine}"` };
}

function entryOf(report: Report, copy: ReportedCopy, timing: Timing, now: number): Entry {
  const { machine, version, writtenAt } = report;
  const { mirror, source, folder, staleAfterSeconds, files, bytes, paused, encryption } = copy;
  const isFuture = [writtenAt, copy.mirroredAt].some((time) => time && Date.parse(time) > now + FUTURE_MS);
  const ageSeconds = isFuture ? null : ageOf(copy, timing, now);
  const isOld = ageSeconds === null || ageSeconds > staleAfterSeconds;
  const isHeard = Math.max(timing.elapsed, now - Date.parse(writtenAt)) <= staleAfterSeconds * 1000;
  return {
    shown: {
      ...{ machine, mirror, verdict: copy.verdict === 'fresh' && isOld ? 'stale' : copy.verdict, ageSeconds },
      ...{ source, folder, staleAfterSeconds, files, bytes, paused, encryption, version },
      ...{ lastSync: copy.lastSync, lastVerify: copy.lastVerify, lastDrill: copy.lastDrill },
      ...{ reportedAt: writtenAt, clockSkewSeconds: Math.round(timing.skew / 1000) },
      ...{ best: false, rank: null, offer: null },
    },
    contender: isFuture
      ? undefined
      : { machine, copy, writtenAt: Date.parse(writtenAt), skew: timing.skew, isHeard },
  };
}

/** Aliases and accounts differ from machine to machine, but the folder's own name should not. */
const treeOf = ({ source }: FleetCopy): string | undefined => source.split(/[/:]/).findLast(Boolean);

function judgeMirror(name: string, entries: Entry[], question: Question): [FleetMirror, FleetCopy[]] {
  const contenders = entries.flatMap(({ contender }) => contender ?? []);
  const ranking = rank(contenders, question.before);
  const places = new Map(
    ranking.map((one, index) => [one.machine, { best: index === 0, rank: index + 1, offer: offerOf(one) }]),
  );
  const copies = entries
    .map(({ shown }): FleetCopy => ({ ...shown, ...places.get(shown.machine) }))
    .sort((a, b) => (a.rank ?? entries.length + 1) - (b.rank ?? entries.length + 1));
  const best = bestOf(ranking);
  const [first] = copies;
  const stranger = first && copies.find((copy) => copy.offer && treeOf(copy) !== treeOf(first));
  if (best && stranger)
    best.cautions.push(`It copies ${first.source}, but ${stranger.machine} copies ${stranger.source}.`);
  const freshCopies = copies.filter(({ verdict }) => verdict === 'fresh').length;
  return [{ name, freshCopies, requiredCopies: Math.max(1, question.minCopies), best }, copies];
}

function clockWarnings(clockLead: number, copies: FleetCopy[]): string[] {
  const apart = (seconds: number): string =>
    `${formatDuration(Math.abs(seconds))} ${seconds > 0 ? 'behind' : 'ahead'}`;
  const skews = new Map(copies.map(({ machine, clockSkewSeconds }) => [machine, clockSkewSeconds]));
  return [
    ...(Math.abs(clockLead) > FUTURE_MS
      ? [
          `By the fleet host's clock, this computer's is ${apart(clockLead / 1000)}; put right whichever is wrong.`,
        ]
      : []),
    ...[...skews]
      .filter(([, seconds]) => seconds !== 0)
      .map(
        ([machine, seconds]) =>
          `The clock of ${machine} seems ${apart(seconds)}${seconds > 0 ? ', unless its report was copied without its date' : ''}.`,
      ),
  ];
}

export function viewOf(gathered: Gathered, question: Question): FleetView {
  const { transport, clockLead, files, savedAt = null } = gathered;
  const { location, now, before, declared } = question;
  const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const entries: Entry[] = [];
  const problems: ReportProblem[] = [];
  const withoutCopies: string[] = [];
  for (const file of sorted.filter(({ name, content }) => !MARKER.test(name) || content === 'not-a-file')) {
    const report = reportIn(file);
    if ('kind' in report) {
      problems.push({ file: file.name, ...report });
      continue;
    }
    const timing = timingOf(report, file.modifiedAt, clockLead, now);
    const own = report.copies.map((copy) => entryOf(report, copy, timing, now));
    entries.push(...own);
    if (own.length === 0) withoutCopies.push(report.machine);
    if (own.every(({ contender }) => contender)) continue;
    const detail = "it has dates that are yet to come, so that machine's clock or this one's is wrong";
    problems.push({ file: file.name, kind: 'future-dated', detail });
  }

  const byMirror = groupBy(entries, ({ shown }) => shown.mirror);
  const judged = [...new Set([...byMirror.keys(), ...declared])]
    .sort()
    .map((name) => judgeMirror(name, byMirror.get(name) ?? [], question));
  const mirrors = judged.map(([mirror]) => mirror);
  const copies = judged.flatMap(([, own]) => own);
  const names = new Set(files.map(({ name }) => name));
  const expected = sorted.flatMap(({ name }) => (MARKER.test(name) ? [name.replace(MARKER, '')] : []));
  return {
    ...{ location, readAt: isoTime(now), before: before === undefined ? null : isoTime(before), transport },
    fine: !savedAt && mirrors.length > 0 && mirrors.every((one) => one.freshCopies >= one.requiredCopies),
    ...{ savedAt, mirrors, copies, withoutCopies, problems },
    neverReported: expected.filter((machine) => !names.has(`${machine}.json`)),
    warnings: clockWarnings(clockLead, copies),
  };
}
