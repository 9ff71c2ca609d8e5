import type { JobKind } from '#shared/jobs.ts';
import type { Context } from '../engine/index.ts';
import { findRegistration } from '../engine/mirror/registry.ts';
import { isPracticeMirror, studioFolder } from '../practice/places.ts';
import { withBeacon } from '../service/jobs/beacons.ts';

/** The practice mirror gets its studio for as long as `work` takes. */
export async function withStudio<Value>(
  name: string,
  { home }: Context,
  work: () => Promise<Value>,
): Promise<Value> {
  const folder = findRegistration(home, name)?.folder;
  const studio =
    folder && isPracticeMirror(home, folder)
      ? await (await import('../practice/studio.ts')).openStudio(studioFolder(home))
      : undefined;
  try {
    return await work();
  } finally {
    await studio?.close();
  }
}

/** Runs a sync or a verify where the window can see it. */
export function asJob<Value>(
  name: string,
  kind: JobKind,
  context: Context,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  return withStudio(name, context, () => withBeacon(name, kind, context, work));
}
