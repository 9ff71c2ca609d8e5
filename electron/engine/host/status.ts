// What the status says of the place where a mirror is kept. It starts no program.
import { unlessFaulty } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Notice } from '#shared/notices.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { retirementOf } from '../mirror/retired.ts';
import { cloudAround } from './cloud.ts';
import { type Answer, lastAnswer } from './encryption.ts';
import { isOpenToOthers } from './privacy.ts';
import { needsEncryption, notEncrypted } from './requirement.ts';

function cloudNotice({ registration: { folder }, identity }: Mirror): Notice[] {
  const cloud = cloudAround(folder);
  if (!cloud) return [];
  const message = `The copy is in ${cloud.folder}, which ${cloud.service} syncs. That may upload the project, replace files with placeholders, and bring in deletions from elsewhere. Move the mirror's folder out of it, then open it there.`;
  return [{ kind: 'cloud-folder', at: identity.createdAt, message }];
}

function privacyNotice({ registration: { folder }, identity, traits }: Mirror): Notice[] {
  if (!isOpenToOthers(folder)) return [];
  const remedy = traits.modes
    ? 'Give it the mode 700.'
    : 'Its disk keeps no permissions; mount that for this account alone.';
  const message = `Other accounts on this computer can look into ${folder}. ${remedy}`;
  return [{ kind: 'not-private', at: identity.createdAt, message }];
}

function encryptionNotice(
  { registration: { folder }, identity }: Mirror,
  answer: Answer | undefined,
): Notice[] {
  if (!answer) {
    const message = `The policy requires an encrypted disk, and it is not yet known whether the one that holds ${folder} is. The next sync asks.`;
    return [{ kind: 'encryption', at: identity.createdAt, message }];
  }
  const { encryption, detail, at } = answer;
  if (encryption === 'encrypted') return [];
  const message =
    encryption === 'plain'
      ? notEncrypted(folder, detail)
      : `The policy requires an encrypted disk, and it is unknown whether the one that holds ${folder} is (${detail}). Syncs go on; check that disk yourself.`;
  return [{ kind: 'encryption', at, message }];
}

/** A folder above the mirror that may not be examined must not hide the mirror's status. */
export function placeStatus(mirror: Mirror): Pick<MirrorStatus, 'encryption' | 'notices'> {
  const notices = [cloudNotice, privacyNotice].flatMap((notice) => unlessFaulty(() => notice(mirror)) ?? []);
  const { home, registration } = mirror;
  const { folder } = registration;
  const answer = unlessFaulty(() => lastAnswer(home, folder));
  if (needsEncryption(home, folder)) notices.push(...encryptionNotice(mirror, answer));
  if (!answer) return { notices };
  return { encryption: { state: answer.encryption, detail: answer.detail, at: answer.at }, notices };
}

/** Why a mirror is unavailable, if that is because retiring it was cut short. */
export function partlyErased(home: string, name: string): string | undefined {
  if (retirementOf(home, name)?.erased !== false) return undefined;
  return `Retiring ${name} was cut short, so it is only partly erased; retire it again to finish.`;
}
