import {
  type FleetCopy,
  type FleetMirror,
  type FleetView,
  KEEP_THE_HOLD,
  keyOf,
  NEEDS_ANOTHER_KEY,
} from '#shared/fleet.ts';
import { formatBytes, formatCount, formatDuration, plural, printable } from '#shared/format.ts';
import { localTime, quoted, section } from './wording.ts';

const HEADINGS = ['', 'MACHINE', 'VERDICT', 'AGE', 'FILES', 'VERIFIED', 'DRILLED', 'DISK', 'KEY', 'VERSION'];
/** One long name must not push every row off the screen. */
const MAX_PADDING = 32;

function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = HEADINGS.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(MAX_PADDING, row[column]?.length ?? 0)), 1),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function describeCheck(check: FleetCopy['lastVerify'], now: number): string {
  if (!check) return 'never';
  const seconds = (now - Date.parse(check.at)) / 1000;
  const when = seconds < -300 ? 'date unknown' : `${formatDuration(Math.max(0, seconds))} ago`;
  return check.problemCount > 0 ? `${when}, ${plural(check.problemCount, 'problem')}` : when;
}

function rowOf(copy: FleetCopy, now: number): string[] {
  const { machine, verdict, ageSeconds, lastSync, paused } = copy;
  if (verdict === 'retired') return ['', machine, verdict, '-', '-', '-', '-', '-', '-', copy.version];
  const hitch = paused ? ' (paused)' : lastSync?.error ? ` (last sync: ${lastSync.error})` : '';
  return [
    ...[copy.best ? '*' : '', machine, verdict + hitch],
    ...[ageSeconds === null ? '-' : formatDuration(ageSeconds), formatCount(copy.files)],
    ...[describeCheck(copy.lastVerify, now), describeCheck(copy.lastDrill, now)],
    ...[copy.encryption, keyOf(copy), copy.version],
  ];
}

function describeBest(
  { name, best }: FleetMirror,
  copy: FleetCopy | undefined,
  before: string | null,
): string[] {
  const when = before === null ? '' : ` before ${localTime(before)}`;
  if (!best) return [`No copy has a snapshot to recover from${when}.`];
  const { machine, snapshot, asOf, files, bytes } = best;
  return [
    `Best to recover from${when}: ${machine}, snapshot ${snapshot} (${plural(files, 'file')}, ${formatBytes(bytes)}, as of ${localTime(asOf)}).`,
    best.reason,
    ...best.cautions.map((caution) => `Caution: ${caution.replace(/look before (\S+Z)/, 'use --before $1')}`),
    ...(copy?.verdict === 'held' ? [KEEP_THE_HOLD] : []),
    `On that machine: lifeboat restore ${quoted(name)} TARGET --at ${snapshot}`,
    ...(copy?.lastSync?.confined ? [NEEDS_ANOTHER_KEY] : []),
  ];
}

function describeMirror(mirror: FleetMirror, copies: FleetCopy[], { before, readAt }: FleetView): string[] {
  const { name, freshCopies, requiredCopies } = mirror;
  const tally = `${formatCount(freshCopies)} fresh ${freshCopies === 1 ? 'copy' : 'copies'}`;
  const details = [
    ...describeBest(
      mirror,
      copies.find(({ best }) => best),
      before,
    ),
    ...(copies.length > 0
      ? ['', ...table([HEADINGS, ...copies.map((copy) => rowOf(copy, Date.parse(readAt)))])]
      : []),
    ...copies.flatMap(({ machine, offer }) =>
      offer?.flaws.length ? `${machine} ${offer.flaws.join(', and ')}.` : [],
    ),
  ];
  return [
    `${name}: ${freshCopies < requiredCopies ? 'too few, with ' : ''}${tally}, ${formatCount(requiredCopies)} required`,
    ...details.map((line) => line && `  ${line}`),
  ];
}

export function describeFleet(view: FleetView): string[] {
  const { mirrors, copies, problems, location, savedAt } = view;
  const parts = [
    savedAt ? [`These reports were read at ${localTime(savedAt)}. Any copy may have changed since.`] : [],
    ...mirrors.map((mirror) =>
      describeMirror(
        mirror,
        copies.filter((copy) => copy.mirror === mirror.name),
        view,
      ),
    ),
    mirrors.length === 0 ? [`No machine has reported a copy to ${location}.`] : [],
    section('Authorised, but never reported:', view.neverReported),
    section('Reported, but with no mirror:', view.withoutCopies),
    section(
      'Not to be trusted:',
      problems.map(({ file, kind, detail }) => `${file}: ${kind}: ${detail}`),
    ),
    section('Clocks:', view.warnings),
  ];
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? ['', ...part] : part));
}
