import type { LucideIcon } from '@lucide/svelte';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleSlash from '@lucide/svelte/icons/circle-slash';
import Equal from '@lucide/svelte/icons/equal';
import Hand from '@lucide/svelte/icons/hand';
import LifeBuoy from '@lucide/svelte/icons/life-buoy';
import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
import ShieldAlert from '@lucide/svelte/icons/shield-alert';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import Wrench from '@lucide/svelte/icons/wrench';
import type { Run } from '#shared/api/activity.ts';
import { titleOf } from '#shared/run-wording.ts';
import { forWindow } from '../service/advice.ts';
import type { Tone } from '../ui/tone.ts';

interface Look {
  tone: Tone;
  shape: LucideIcon;
  title: string;
  /** For a run with no paths to list. */
  meaning: string;
}

export function lookOf(run: Run): Look {
  const title = titleOf(run);
  const look = (tone: Tone, shape: LucideIcon, meaning: string): Look => ({ tone, shape, title, meaning });
  switch (run.outcome) {
    case 'synced':
      return run.snapshot && run.changes
        ? look('good', CircleCheck, '')
        : look('neutral', Equal, 'The copy already matched the server.');
    case 'incomplete':
      return look(
        'warning',
        TriangleAlert,
        'Some paths could not be copied. Whatever the copy held there, it kept.',
      );
    case 'held':
      return look(
        'danger',
        Hand,
        'The guard saw signs of a disaster on the server and stopped. The copy was left as it was.',
      );
    case 'failed':
      return look('danger', OctagonAlert, `${forWindow(run.error ?? '')} What the copy held was not harmed.`);
    case 'cancelled':
      return look('neutral', CircleSlash, 'The copy was not harmed, and the next run carries on.');
    case 'sound':
      return run.job === 'drill'
        ? look('good', LifeBuoy, 'Everything that was restored for practice matched its checksum.')
        : look('good', ShieldCheck, 'Everything that was read back matched its checksum.');
    case 'repaired':
      return look('good', Wrench, 'No problem was left.');
    case 'damaged':
      return look('danger', ShieldAlert, 'The Verify screen lists any that remain, and repairs them.');
  }
}
