import type { Overview, Result } from '#shared/api.ts';
import { type Glance, glanceAt } from './glance.ts';

const LOOK_MILLISECONDS = 15_000;
const PATIENCE_MILLISECONDS = 8000;

/** Keeps a glance at the mirrors current with no window open. Returns the way to look at once. */
export function keepLookout(
  read: () => Promise<Result<unknown>>,
  show: (glance: Glance) => void,
): () => void {
  let looking = false;
  let again = false;

  async function look(): Promise<void> {
    again = looking;
    if (looking) return;
    looking = true;
    // A service that hangs is as unknown as one that has died.
    const silence = setTimeout(() => show(glanceAt(undefined)), PATIENCE_MILLISECONDS);
    const result = await read().catch(() => undefined);
    clearTimeout(silence);
    looking = false;
    show(glanceAt(result?.ok ? (result.value as Overview) : undefined));
    if (again) await look();
  }

  setInterval(() => void look(), LOOK_MILLISECONDS).unref();
  void look();
  return () => void look();
}
