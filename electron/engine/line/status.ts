import type { LineStatus } from '#shared/line.ts';
import { lineStatusAt, rulesSchema } from '../mirror/line-rules.ts';
import type { Registration } from '../mirror/registry.ts';
import { Usage } from './usage.ts';

/** It is all in `home`, so it can be told while the mirror's disk is away. */
export function lineStatus(home: string, registration: Registration | undefined): LineStatus {
  const [rules, now] = [registration?.line ?? rulesSchema.parse({}), Date.now()];
  const usage = registration ? new Usage(home, registration.id) : undefined;
  return lineStatusAt(rules, usage?.inMonth(rules, now) ?? 0, now);
}
