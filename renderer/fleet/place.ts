/** A fleet's folder, as it was typed. */
export interface Place {
  location: string;
  sshConfig?: string | undefined;
}

const LOCATION = 'fleet.location';
const SSH_CONFIG = 'fleet.sshConfig';

// A browser may refuse its storage, and all that is lost then is some typing.

export function recallPlace(): Place | null {
  try {
    const location = localStorage.getItem(LOCATION);
    return location ? { location, sshConfig: localStorage.getItem(SSH_CONFIG) || undefined } : null;
  } catch {
    return null;
  }
}

export function rememberPlace({ location, sshConfig = '' }: Place): void {
  try {
    localStorage.setItem(LOCATION, location);
    localStorage.setItem(SSH_CONFIG, sshConfig);
  } catch {
    return;
  }
}
