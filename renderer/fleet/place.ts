/** A fleet's folder, as it was typed. */
export interface Place {
  location: string;
  sshConfig?: string | undefined;
  minCopies?: number | undefined;
}

const LOCATION = 'fleet.location';
const SSH_CONFIG = 'fleet.sshConfig';
const MIN_COPIES = 'fleet.minCopies';

export const copiesIn = (typed: string): number | undefined =>
  /^[1-9]\d{0,5}$/.test(typed.trim()) ? Number(typed) : undefined;

// A browser may refuse its storage, and all that is lost then is some typing.

export function recallPlace(): Place | null {
  try {
    const location = localStorage.getItem(LOCATION);
    const sshConfig = localStorage.getItem(SSH_CONFIG) || undefined;
    return location
      ? { location, sshConfig, minCopies: copiesIn(localStorage.getItem(MIN_COPIES) ?? '') }
      : null;
  } catch {
    return null;
  }
}

export function rememberPlace({ location, sshConfig = '', minCopies }: Place): void {
  try {
    localStorage.setItem(LOCATION, location);
    localStorage.setItem(SSH_CONFIG, sshConfig);
    localStorage.setItem(MIN_COPIES, String(minCopies ?? ''));
  } catch {
    return;
  }
}
