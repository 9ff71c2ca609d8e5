import type { Problem } from '#shared/reports.ts';
import { PROBLEMS } from '../mirror/wording.ts';

export function problemRow({ path, kind, detail }: Problem): { path: string; note: string } {
  return { path: path || '.lifeboat', note: `${PROBLEMS[kind]}: ${detail}` };
}
