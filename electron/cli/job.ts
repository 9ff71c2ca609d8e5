import type { JobKind } from '#shared/jobs.ts';
import type { Context } from '../engine/index.ts';
import { findRegistration } from '../engine/mirror/registry.ts';
import { isPracticeMirror, studioFolder } from '../practice/places.ts';
import { withBeacon } from '../service/jobs/beacons.ts';

/** Runs a sync or a verify where the window can see it. The practice mirror gets its studio for that long. */
export async function asJob<Value>(
  name: string,
  kind: JobKind,
  context: Context,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  const { home } = context;
  const folder = findRegistration(home, name)?.folder;
  const studio =
    folder && isPracticeMirror(home, folder)
      ? await (await import('../practice/studio.ts')).openStudio(studioFolder(home))
      : undefined;
  try {
    return await withBeacon(name, kind, context, work);
  } finally {
    await studio?.close();
  }
}
