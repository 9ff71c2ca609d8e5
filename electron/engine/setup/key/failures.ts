import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { causeAndRemedy } from '#shared/remedy.ts';

const BY_HAND = 'give its administrator the line that "lifeboat key show" prints';

export function cannotWrite(complaint: string | undefined): LifeboatError {
  const cause = complaint ? ` (${printable(complaint.slice(0, 200))})` : '';
  const message = `The key could not be added to .ssh/authorized_keys on the server${cause}; ${BY_HAND}.`;
  return new LifeboatError('key-not-installed', message);
}

export function nobodyToAsk(refusal: string): LifeboatError {
  return new LifeboatError(
    'sign-in-needed',
    `${causeAndRemedy(refusal).detail} Setting up a key takes one sign-in; run this in a terminal, where it can ask for a password, or ${BY_HAND}.`,
  );
}

export function notEnough(server: string): LifeboatError {
  return new LifeboatError(
    'key-not-installed',
    `The key is in .ssh/authorized_keys on ${server}, but does not sign in by itself. The server may look for keys ` +
      'elsewhere, distrust a home folder that others can write, or want a password or a code as well, as may a ' +
      `jump host; ${BY_HAND}.`,
  );
}

export function takenBack(server: string): LifeboatError {
  return new LifeboatError(
    'key-not-installed',
    `The key did not sign in by itself, so the file that was made for it on ${server} has been removed. ` +
      `An account with only SFTP is often shut in a folder where the server does not look for keys; ${BY_HAND}.`,
  );
}
