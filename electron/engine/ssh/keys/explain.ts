import { userSshFolder } from '../config-file.ts';
import type { HostSettings } from '../config.ts';
import type { ConnectOptions } from '../connection.ts';
import type { KeyFile } from '../key-file.ts';
import { allows } from './identities.ts';
import { noteOnOwnKey, waysIn } from './wording.ts';

const BUILT_IN_METHODS = ['publickey', 'password', 'keyboard-interactive'];

/** Why no key got in, and what to do. `offered` names the keys that the server saw. */
export function explainRefusal(
  settings: HostSettings,
  serverMethods: string[],
  files: KeyFile[],
  offered: Set<string>,
  { ownKey, askSecret }: ConnectOptions,
): string {
  const { alias, user, identityFiles } = settings;
  if (!serverMethods.includes('publickey') || !allows(settings, 'publickey')) {
    const barred = serverMethods.filter((name) => BUILT_IN_METHODS.includes(name) && !allows(settings, name));
    return barred.length > 0
      ? `${alias} takes ${barred.join(' or ')} sign-in, which ssh_config turns off for it; ` +
          'check PreferredAuthentications and the settings that end in Authentication.'
      : `${alias} asks for a kind of sign-in that Lifeboat cannot give (${serverMethods.join(', ')}); ` +
          `ask its administrator to let ${user} in by key or password.`;
  }
  const unusable = files.find((file) => file.state === 'unusable');
  if (unusable && (identityFiles || offered.size === 0)) return `${unusable.file} ${unusable.problem}`;
  if (offered.size > 0) {
    return (
      `${alias} refused ${[...offered].join(' and ')} for the account ${user}${noteOnOwnKey(offered, ownKey)}; check the account's ` +
      `name, ${waysIn(serverMethods, askSecret !== undefined)}`
    );
  }
  return identityFiles?.length
    ? `No key for ${alias} was found at ${identityFiles.join(' or ')}; correct IdentityFile in ssh_config.`
    : `No key for ${alias} was found in ${userSshFolder()} or an agent; ` +
        'make one with ssh-keygen and install it there with ssh-copy-id.';
}
