import type { RestorePlan, RestoreSubject } from '#shared/restore.ts';
import { sum } from '../collections.ts';
import type { Remote } from '../remote/remote.ts';
import { isUnmade } from '../target/view.ts';
import { isFile } from '../tree/entry.ts';
import type { Survey } from './survey.ts';

/** All that is known before connecting. */
export type Subject = Omit<RestoreSubject, 'transport'>;

export function planOf(subject: Subject, { transport }: Remote, survey: Survey): RestorePlan {
  const { missing, replacing, otherAttributes, differing, overwriting, blocked } = survey;
  const savingBytes = sum(survey.doomed.values(), ({ found, attributesOnly }) =>
    isFile(found) && !attributesOnly ? found.entry.size : 0,
  );
  const present = survey.present.files;
  return {
    ...subject,
    transport,
    missing,
    replacing,
    savingBytes,
    present,
    otherAttributes,
    otherFolderModes: survey.otherFolderModes,
    otherOwners: survey.otherOwners,
    isNewFolder: isUnmade(survey.sides.view),
    differing,
    overwriting,
    blocked,
  };
}
