// What both clients say of a sign-in, so that one trouble reads the same whichever met it.

export const nobodyToAsk = (alias: string): string =>
  `${alias} asks for a password or a one-time code, and nobody is here to ask; ` +
  'sync from the window or a terminal, or have a key let in by itself.';

export const noneGiven = (alias: string, kind: string): string =>
  `${alias} asks for a ${kind}, and none was given; try again, and enter it when asked.`;

export const answersRefused = (alias: string, user: string, kinds: Iterable<string>): string =>
  `${alias} refused the ${[...new Set(kinds)].join(' or ')} for the account ${user}; check the account's name, and try again.`;

export function stillLocked(file: string, wasAsked: boolean): string {
  const problem = wasAsked
    ? 'was not unlocked; try again with its passphrase, or'
    : 'needs its passphrase, and nobody is here to ask;';
  return `The key ${file} ${problem} load it into your agent with: ssh-add "${file}"`;
}

/** A server gives no reason for refusing a key whose time is up. */
export function noteOnOwnKey(offered: Set<string>, ownKey: string | undefined): string {
  return ownKey !== undefined && offered.has(ownKey)
    ? " (if an administrator authorised this computer's key, it may have expired or been withdrawn)"
    : '';
}

export function waysIn(serverMethods: string[], canAsk: boolean): string {
  const mayType = !canAsk && serverMethods.includes('password');
  return (
    (mayType ? 'sync from the window or a terminal to give its password, ' : '') +
    'name the right key with IdentityFile in ssh_config, or install one there with ssh-copy-id or "lifeboat key install".'
  );
}
