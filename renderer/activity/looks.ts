import type { LucideIcon } from '@lucide/svelte';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleSlash from '@lucide/svelte/icons/circle-slash';
import Equal from '@lucide/svelte/icons/equal';
import Hand from '@lucide/svelte/icons/hand';
import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
import ShieldAlert from '@lucide/svelte/icons/shield-alert';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import Wrench from '@lucide/svelte/icons/wrench';
import type { Run } from '#shared/api/activity.ts';
import { formatCount, plural } from '#shared/format.ts';
import { changeWords } from '../files/wording.ts';
import type { Tone } from '../ui/tone.ts';

interface Look {
  tone: Tone;
  shape: LucideIcon;
  title: string;
  /** For a run with no paths to list. */
  meaning: string;
}

function lookOfOne(run: Run): Look {
  const job = run.job === 'sync' ? 'Sync' : 'Verify';
  const look = (tone: Tone, shape: LucideIcon, title: string, meaning: string): Look => ({
    tone,
    shape,
    title,
    meaning,
  });
  switch (run.outcome) {
    case 'synced':
      return run.snapshot && run.changes
        ? look('good', CircleCheck, changeWords(run.changes) || 'Folders or details changed', '')
        : look('neutral', Equal, 'Nothing changed', 'The copy already matched the server.');
    case 'incomplete':
      return look(
        'warning',
        TriangleAlert,
        'Sync incomplete',
        'Some paths could not be copied. Whatever the copy held there, it kept.',
      );
    case 'held':
      return look(
        'danger',
        Hand,
        'Sync held',
        'The guard saw signs of a disaster on the server and stopped. The copy was left as it was.',
      );
    case 'failed':
      return look('danger', OctagonAlert, `${job} failed`, `${run.error} What the copy held was not harmed.`);
    case 'cancelled':
      return look(
        'neutral',
        CircleSlash,
        `${job} stopped early`,
        'The copy was not harmed, and the next run carries on.',
      );
    case 'sound':
      return look(
        'good',
        ShieldCheck,
        'Verified, no problems',
        'Everything that was read back matched its checksum.',
      );
    case 'repaired':
      return look('good', Wrench, `Repaired ${plural(run.repaired, 'problem')}`, 'No problem was left.');
    case 'damaged':
      return look(
        'danger',
        ShieldAlert,
        `Verify found ${plural(run.problems, 'problem')}`,
        'The Verify screen lists any that remain, and repairs them.',
      );
  }
}

export function lookOf(run: Run): Look {
  const look = lookOfOne(run);
  return run.times > 1 ? { ...look, title: `${look.title}, ${formatCount(run.times)} times` } : look;
}
