import type { LucideIcon } from '@lucide/svelte';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
import FileX from '@lucide/svelte/icons/file-x';
import Hand from '@lucide/svelte/icons/hand';
import Hourglass from '@lucide/svelte/icons/hourglass';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import Unplug from '@lucide/svelte/icons/unplug';
import type { Verdict } from '#shared/status.ts';
import type { Tone } from '../ui/tone.ts';

/** Each verdict has its own words and its own shape. `unknown` stands in while the service is out of reach. */
export const VERDICT_LOOKS: Record<Verdict | 'unknown', { label: string; shape: LucideIcon; tone: Tone }> = {
  fresh: { label: 'Good copy', shape: CircleCheck, tone: 'good' },
  stale: { label: 'Out of date', shape: Hourglass, tone: 'warning' },
  'never-synced': { label: 'No copy yet', shape: CircleDashed, tone: 'neutral' },
  incomplete: { label: 'Incomplete', shape: TriangleAlert, tone: 'warning' },
  damaged: { label: 'Damaged', shape: FileX, tone: 'danger' },
  held: { label: 'Held for safety', shape: Hand, tone: 'danger' },
  unavailable: { label: 'Unavailable', shape: Unplug, tone: 'danger' },
  unknown: { label: 'Unknown', shape: CircleQuestionMark, tone: 'neutral' },
};
