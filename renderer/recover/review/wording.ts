import type { Facet, Mark, ReviewCounts, Side } from '#shared/api/review.ts';
import { formatBytes, plural } from '#shared/format.ts';
import { type Decision, type PlanRow, RULES } from '#shared/reconcile.ts';
import { forWindow } from '../../service/advice.ts';
import { nameOf } from '../../ui/paths.ts';

export const CHOICES: Record<Decision, string> = { mirror: 'Mirror', server: 'Server', merged: 'Merged' };

export const FACET_NAMES: Record<Facet, string> = {
  verdict: 'Verdict',
  state: 'Decision',
  folder: 'Folder',
  rule: 'Reason',
  owner: 'Owner',
  type: 'Type',
};

const VALUE_NAMES: Partial<Record<Facet, Record<string, string>>> = {
  verdict: { review: 'Needs a person', restore: 'Restored automatically', keep: 'Kept automatically' },
  rule: Object.fromEntries(Object.entries(RULES).map(([rule, { label }]) => [rule, label])),
  state: { open: 'Not decided', ...CHOICES },
};

export function valueName(facet: Facet, value: string): string {
  if (facet === 'folder') return nameOf(value);
  if (facet === 'type') return value === '' ? 'No extension' : `.${value}`;
  return VALUE_NAMES[facet]?.[value] ?? value;
}

/** What applying the plan will do to the server if the row is given this decision. */
export function effectOf({ mirror, server, canMerge, rule }: PlanRow, decision: Decision): string {
  if (decision === 'merged') return canMerge ? 'Joins both sides’ work' : 'No merge is proposed';
  if (decision === 'server') return server ? `Keeps the server’s ${server.kind}` : 'Leaves it off the server';
  if (rule === 'mirror-damaged') return 'Will fail while the mirror’s copy is damaged';
  if (!server) return `Puts the ${mirror?.kind} back on the server`;
  if (!mirror) return `Removes the ${server.kind} from the server`;
  if (mirror.kind === server.kind) return `Replaces the server’s ${server.kind}`;
  return `Removes the server’s ${server.kind}, for the mirror’s ${mirror.kind}`;
}

/** The same for choosing the mirror on many rows, the worst first. */
export function bulkEffect({ total, removing, replacing }: ReviewCounts): string {
  const missing = total - removing - replacing;
  return [
    removing > 0 && `Removes ${plural(removing, 'file')} from the server.`,
    replacing > 0 && `Replaces ${plural(replacing, 'file')} on the server.`,
    missing > 0 && `Puts back ${plural(missing, 'missing file')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function decidedWords({ decision, removes }: Mark): { words: string; warns?: boolean } {
  if (decision === 'mirror' && removes) return { words: 'will be removed from the server', warns: true };
  const words = { mirror: 'the mirror’s version', server: 'the server’s version', merged: 'the merge' };
  return { words: decision ? `chose ${words[decision]}` : 'not decided' };
}

/** For a version that cannot be drawn. */
export function sideWords(side: Side, size: number, receivedBytes: number): string {
  switch (side.kind) {
    case 'absent':
      return 'There is nothing at this path.';
    case 'empty':
      return 'The file is empty.';
    case 'zeros':
      return 'The file holds nothing but zeros: its content is gone.';
    case 'folder':
      return 'This is a folder. What it holds has rows of its own.';
    case 'link':
      return `A link to ${side.target}`;
    case 'fetching':
      return receivedBytes > 0
        ? `Fetching: ${formatBytes(receivedBytes)} of ${formatBytes(size)}…`
        : 'Fetching…';
    case 'changed':
      return 'This has changed or gone since the plan was made, so applying will leave it alone. Plan again to review it as it is now.';
    case 'unreadable':
      return 'This account may not read the file.';
    case 'failed':
      return `It cannot be shown, but you can still decide. ${forWindow(side.failure.message)}`;
    case 'none':
      return {
        'too-large': `It is too large to show here (${formatBytes(size)}).`,
        binary: 'It is neither text nor a picture that Lifeboat can show.',
        'no-sound-copy':
          'The mirror’s copy is damaged or was not kept: nothing there matches its checksum, so it cannot be restored.',
        'not-a-file': 'This is not an ordinary file.',
      }[side.cause];
    default:
      return '';
  }
}
