import type { Drill, Rehearsals } from '#shared/api/mirror.ts';
import type { MirrorStatus } from '#shared/status.ts';

/** Where a drill stands: what to tell the newcomer, and what its button does. Read off the mirror itself. */
export interface Stage {
  text: string;
  action: string;
  does: Drill | 'sync' | 'verify' | 'repair' | 'recover';
  /** It has begun, and is not over. */
  begun: boolean;
}

const begun = (text: string, action: string, does: Stage['does']): Stage => ({
  text,
  action,
  does,
  begun: true,
});

export function isRehearsing(rehearsals: Rehearsals, status: MirrorStatus): boolean {
  return [wipeStage, badRestoreStage, damageStage, outageStage].some(
    (stage) => stage(rehearsals, status).begun,
  );
}

export function wipeStage(rehearsals: Rehearsals, status: MirrorStatus): Stage {
  const { wipedAt } = rehearsals;
  const { hold, lastSync } = status;
  if (hold && wipedAt) {
    const text =
      'The guard stopped the sync, so your copy still has every file. Choose “Review the hold” above to see the map and to recover the files, or undo the wipe here.';
    return begun(text, 'Put the files back', 'put-back');
  }
  if (hold && !badRestoreStage(rehearsals, status).begun)
    return begun(
      'The files are back on the server. The next sync sees that, and lifts the hold.',
      'Sync to lift the hold',
      'sync',
    );
  if (!wipedAt) {
    const text =
      'Someone deletes half of the film on the server. A plain mirror would delete it at home too.';
    return { text, action: 'Wipe the server', does: 'wipe', begun: false };
  }
  const taken = lastSync?.outcome === 'synced' && lastSync.at > wipedAt;
  return taken
    ? begun(
        'The wipe was accepted. The files are still in history, under Files.',
        'Put the files back',
        'put-back',
      )
    : begun(
        'Half of the film is gone from the server. See what the next sync makes of it.',
        'Sync after the wipe',
        'sync',
      );
}

export function badRestoreStage(
  { badRestore }: Rehearsals,
  { hold, mirroredAt, lastSync }: MirrorStatus,
): Stage {
  if (!badRestore || (mirroredAt ?? '') > badRestore.at) {
    const text =
      'After a wipe, the studio restores an old and partly spoilt backup, and works on it for a week.';
    return { text, action: 'Restore a bad backup', does: 'bad-restore', begun: false };
  }
  if (!hold || (lastSync?.at ?? '') < badRestore.at) {
    const text =
      'The backup is in place, and nobody has noticed anything. The next sync will, and records what it finds.';
    return begun(text, 'Sync after the bad restore', 'sync');
  }
  if (!badRestore.worked) {
    const text = 'Your copy is held, and has every file. At the studio, work goes on.';
    return begun(text, 'Work for a week', 'week-of-work');
  }
  const text = 'Now there are three trees: your copy, the bad backup and the week’s work. Sort them out.';
  return begun(text, 'Recover the studio', 'recover');
}

export function damageStage({ damage }: Rehearsals, { lastVerify }: MirrorStatus): Stage {
  if (damage && (lastVerify?.at ?? '') < damage.at)
    return begun(
      `${damage.path} is now spoilt, under the same size and date. Reading it back will tell.`,
      'Look for damage',
      'verify',
    );
  if (damage && lastVerify?.problemCount)
    return begun(
      'Verify named the file. A repair fetches the right content again.',
      'Repair the damage',
      'repair',
    );
  const text = 'The disk at home spoils a few bytes of one file, and says nothing.';
  return { text, action: 'Damage a file', does: 'damage', begun: false };
}

export function outageStage({ offline }: Rehearsals, { verdict }: MirrorStatus): Stage {
  if (!offline) {
    const text =
      'The studio drops off the network. To spare you two days’ wait, this mirror’s age limit becomes 10 seconds.';
    return { text, action: 'Take the studio offline', does: 'go-offline', begun: false };
  }
  const text =
    verdict === 'fresh'
      ? 'The studio is offline. Watch the age above pass 10 seconds.'
      : 'No sync had to fail: age alone raises the warning. Bringing the studio back restores the usual limit.';
  return begun(text, 'Bring the studio back', 'come-online');
}
