import type { FleetMirror, FleetView } from '#shared/fleet.ts';

/** One machine's many mirrors must not push the one that everybody copies off the screen. Of equals, a held one leads. */
export function mostCopiedFirst({ mirrors, copies }: FleetView): FleetMirror[] {
  const counts = new Map<string, number>();
  for (const { mirror } of copies) counts.set(mirror, (counts.get(mirror) ?? 0) + 1);
  const held = new Set(copies.filter(({ verdict }) => verdict === 'held').map(({ mirror }) => mirror));
  return mirrors.toSorted(
    (a, b) =>
      (counts.get(b.name) ?? 0) - (counts.get(a.name) ?? 0) ||
      Number(held.has(b.name)) - Number(held.has(a.name)),
  );
}
