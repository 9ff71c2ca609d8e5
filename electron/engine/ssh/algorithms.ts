import type { Algorithms, ServerHostKeyAlgorithm } from 'ssh2';
import { matchesList, matchesPattern } from './patterns.ts';

export const SIGNATURES: readonly ServerHostKeyAlgorithm[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
];

/**
 * By ssh_config's keyword. Every name crosses the link on every sync, the ciphers and MACs twice, so the lists are
 * short. There is no chacha20, which Electron lacks, and no compression, which the engine does better itself.
 */
export const OFFERED = {
  kexalgorithms: [
    'curve25519-sha256',
    'curve25519-sha256@libssh.org',
    'ecdh-sha2-nistp256',
    'ecdh-sha2-nistp384',
    'diffie-hellman-group16-sha512',
    'diffie-hellman-group14-sha256',
    'diffie-hellman-group-exchange-sha256',
  ],
  hostkeyalgorithms: SIGNATURES,
  ciphers: ['aes128-gcm@openssh.com', 'aes256-gcm@openssh.com', 'aes128-ctr', 'aes256-ctr'],
  macs: ['hmac-sha2-256-etm@openssh.com', 'hmac-sha2-512-etm@openssh.com', 'hmac-sha2-256', 'hmac-sha2-512'],
} as const;

/** ssh_config's lists as written, with any leading `+`, `-` or `^`. */
export type AlgorithmLists = Record<keyof typeof OFFERED, string | undefined>;

/** Those of `names` that a list in ssh_config allows, in its order. */
export function allowedBy<Name extends string>(list: string | undefined, names: readonly Name[]): Name[] {
  if (list === undefined || list.startsWith('+')) return [...names];
  const patterns = list.replace(/^[-^]/, '').split(',');
  if (list.startsWith('-')) return names.filter((name) => !matchesList(patterns, name));
  const listed = patterns.flatMap((pattern) => names.filter((name) => matchesPattern(pattern, name)));
  return [...new Set(list.startsWith('^') ? [...listed, ...names] : listed)];
}

export function offerAlgorithms(
  knownKeyTypes: readonly string[],
  lists: AlgorithmLists,
  compress = false,
): Algorithms {
  const isKnown = (name: string): boolean =>
    knownKeyTypes.includes(name.startsWith('rsa-') ? 'ssh-rsa' : name);
  const hostKeys = allowedBy(lists.hostkeyalgorithms, OFFERED.hostkeyalgorithms);
  return {
    kex: allowedBy(lists.kexalgorithms, OFFERED.kexalgorithms),
    serverHostKey: [...hostKeys.filter(isKnown), ...hostKeys.filter((name) => !isKnown(name))],
    cipher: allowedBy(lists.ciphers, OFFERED.ciphers),
    hmac: allowedBy(lists.macs, OFFERED.macs),
    compress: compress ? ['zlib@openssh.com', 'none'] : ['none'],
  };
}
