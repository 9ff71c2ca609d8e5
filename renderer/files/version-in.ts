import type { PathVersion } from '#shared/reports.ts';

/** Of `versions`, newest first, the one that stood in that snapshot. */
export function versionIn(versions: PathVersion[], snapshot: string): PathVersion | undefined {
  return versions.find((version) => Number(version.snapshot.slice(1)) <= Number(snapshot.slice(1)));
}
