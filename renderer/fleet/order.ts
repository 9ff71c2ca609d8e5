import type { FleetMirror, FleetView } from '#shared/fleet.ts';

/** One machine's many mirrors must not push the one that everybody copies off the screen. */
export function mostCopiedFirst({ mirrors, copies }: FleetView): FleetMirror[] {
  const counts = new Map<string, number>();
  for (const { mirror } of copies) counts.set(mirror, (counts.get(mirror) ?? 0) + 1);
  return mirrors.toSorted((a, b) => (counts.get(b.name) ?? 0) - (counts.get(a.name) ?? 0));
}
