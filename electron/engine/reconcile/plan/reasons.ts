// Why each row has its verdict, and what to choose, for someone who has never seen a plan.
import type { Rule } from '#shared/reconcile.ts';
import { isFile } from '../../tree/entry.ts';
import { display, ROOT } from '../../tree/names.ts';
import type { Case } from './case.ts';

export const CHANGED_BACK =
  'An earlier apply replaced or removed this, and someone has since saved the same content again. Choose server to keep it, or mirror to undo that.';

const PUT_BACK = "The mirror's copy will be put back.";
const IF_MEANT = 'Someone may have meant that. Choose mirror to undo it, or server to leave it.';
const COMPARE = 'Compare the two, and choose the one to keep.';
const NO_PROOF = 'The base has only sizes and dates, so that is not proved.';
const NO_COPY = "The mirror's own copy is damaged, so it cannot be put back.";

function beneathClash({ mirror }: Case, top: string): string {
  return mirror
    ? `This belongs in the folder "${top}", but something else has that name on the server. To get it back, choose mirror both here and for "${top}".`
    : `This is in the server's folder "${top}", where the mirror has no folder. Choose server to keep it; mirror removes it.`;
}

const REASONS: Record<Rule, string | ((item: Case, related: string) => string)> = {
  missing: `The server has lost this. ${PUT_BACK}`,
  emptied: `The server's file is empty. ${PUT_BACK}`,
  'zero-filled': `The server's file holds nothing but zeros. ${PUT_BACK}`,
  'cut-off': `The server's file is only the start of the mirror's. ${PUT_BACK}`,
  'older-version': `The server has an older version, which the mirror saw replaced. ${PUT_BACK}`,
  stale: `The server's is just as the old backup left it, and the mirror's is newer. ${PUT_BACK}`,
  new: 'Only the server has this, so it is taken for new work. It stays as it is.',
  edited: 'The old backup had this right, and someone has worked on it since. That work stays.',
  disposable: 'This is scratch, or a note left by a file manager. It stays as it is.',
  clash: ({ mirror, server }) =>
    `The mirror has a ${mirror?.entry.kind} here, and the server has a ${server?.entry.kind}. Only one can have the name: choose which.`,
  'beneath-clash': beneathClash,
  'special-file':
    "A pipe, socket or device has this name on the server. To get the mirror's back, have that removed and plan again; or choose server.",
  changing:
    'This changed on the server while the plan was made, so someone may be working on it. Plan again when they stop.',
  'mirror-damaged': ({ server }) =>
    `${NO_COPY} ${server ? "Check the server's, and choose server to keep it." : 'Look for it in an earlier snapshot or another mirror, and choose server to go on without it.'}`,
  'mirror-blanked': ({ server }) =>
    `The mirror's copy is empty or all zeros, though this file has held more. ${server ? "Look at the server's" : 'Look in earlier snapshots'} before you choose mirror.`,
  deleted:
    'The old backup had this and it has gone since, so someone probably deleted it. Choose server to leave it deleted, or mirror to bring it back.',
  moved: (_, to) =>
    `The same content is now at "${to}", so someone probably moved it. Choose server to leave it so, or mirror to have it here too.`,
  'emptied-later': `The server's file is empty, and may have been emptied since the disaster. ${IF_MEANT}`,
  'zero-filled-later': `The server's file holds nothing but zeros, which may have been written since the disaster. ${IF_MEANT}`,
  'cut-off-later': `The server's file is only the start of the mirror's, and may have been shortened since the disaster. ${IF_MEANT}`,
  'older-version-later': `The server has an older version, which may have been put there since the disaster. ${IF_MEANT}`,
  revived:
    'This was deleted or moved away before the disaster, and the old backup brought it back. Choose mirror to remove it again, or server to keep it.',
  'revived-changed':
    "This name was deleted or moved away before the disaster, but what it holds now may be someone's new work. Choose server to keep it; mirror removes it.",
  'changed-back': CHANGED_BACK,
  'newer-in-base': `The server's is just as the old backup left it, but is not dated before the mirror's, so it may be the newer. ${COMPARE}`,
  'probably-edited': `The old backup seems to have had this right, and someone has worked on it since. ${NO_PROOF} Choose server to keep that work.`,
  'probably-stale': `The server's seems to be as the old backup left it, and the mirror's is newer. ${NO_PROOF} Choose mirror to put that back.`,
  conflict: `The mirror and the server each have something that the old backup lacked. ${COMPARE}`,
  differs: `The mirror and the server differ, and there is no base to show whether that is new work or the old backup. ${COMPARE}`,
};

const MERGES =
  'The mirror and the server changed different lines of this text. Choose merged to keep the changes of both.';

export function reasonFor(rule: Rule, item: Case, canMerge: boolean): string {
  if (canMerge) return MERGES;
  const reason = REASONS[rule];
  const words = typeof reason === 'string' ? reason : reason(item, display(item.related ?? ROOT));
  return item.obstacle && isFile(item.mirror) && !item.copy ? `${words} ${NO_COPY}` : words;
}
