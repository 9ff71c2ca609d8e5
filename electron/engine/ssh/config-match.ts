import os from 'node:os';
import { configError, type Directive } from './config-file.ts';
import type { SshTarget } from './connection.ts';
import { matchesList } from './patterns.ts';

/** The keywords that Lifeboat acts on. */
const KEYWORDS = [
  'hostname',
  'port',
  'user',
  'identityfile',
  'identitiesonly',
  'identityagent',
  'userknownhostsfile',
  'globalknownhostsfile',
  'hostkeyalias',
  'connecttimeout',
  'canonicalizehostname',
  'canonicaldomains',
  'proxyjump',
  'certificatefile',
  'preferredauthentications',
  'pubkeyauthentication',
  'passwordauthentication',
  'kbdinteractiveauthentication',
  'gssapiauthentication',
  'hostbasedauthentication',
  'batchmode',
  'numberofpasswordprompts',
  'revokedhostkeys',
  'knownhostscommand',
  'pkcs11provider',
  'hostkeyalgorithms',
  'controlpath',
] as const;

export type Keyword = (typeof KEYWORDS)[number];

/** The lines that apply to one host, in order. For all but `identityfile` only the first counts. */
export type Chosen = Partial<Record<Keyword, Directive[]>>;

/** Whether a block applies; or the `Match` line that Lifeboat cannot judge. */
type Applies = boolean | Directive;

interface Pass {
  target: SshTarget;
  chosen: Chosen;
  isFinal: boolean;
  wantsFinal: boolean;
}

export function localUser(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's account may have no entry in the password file.
    return process.env.USER ?? process.env.USERNAME ?? '';
  }
}

export function firstValue(chosen: Chosen, keyword: Keyword): string | undefined {
  return chosen[keyword]?.[0]?.values[0];
}

export function isYes(value: string | undefined): boolean {
  return /^(yes|true|always)$/i.test(value ?? '');
}

export function hostNameOf(target: SshTarget, chosen: Chosen): string {
  const name = firstValue(chosen, 'hostname')?.replace(/%[h%]/g, (token) =>
    token === '%h' ? target.host : '%',
  );
  // An IPv6 address's zone names an interface, whose case matters.
  return (name ?? target.host).replace(/^[^%]*/, (text) => text.toLowerCase());
}

export function userOf(target: SshTarget, chosen: Chosen): string {
  return target.user ?? firstValue(chosen, 'user') ?? localUser();
}

function meets(criterion: string, words: string[], pass: Pass): boolean | undefined {
  if (criterion === 'all') return true;
  if (criterion === 'final') pass.wantsFinal = true;
  if (criterion === 'final' || criterion === 'canonical') return pass.isFinal;
  const patterns = words.shift() ?? '';
  const hostPatterns = patterns.toLowerCase().split(',');
  if (criterion === 'host') return matchesList(hostPatterns, hostNameOf(pass.target, pass.chosen));
  if (criterion === 'originalhost') return matchesList(hostPatterns, pass.target.host.toLowerCase());
  if (criterion === 'user') return matchesList(patterns.split(','), userOf(pass.target, pass.chosen));
  if (criterion === 'localuser') return matchesList(patterns.split(','), localUser());
  return undefined;
}

function judgeMatch(directive: Directive, pass: Pass): Applies {
  const words = directive.values.flatMap((word) => /^(!?\w+)=(.+)$/.exec(word)?.slice(1) ?? word);
  const results: (boolean | undefined)[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const result = meets(word.toLowerCase().replace(/^!/, ''), words, pass);
    results.push(result === undefined ? undefined : result !== word.startsWith('!'));
  }
  if (results.includes(false)) return false;
  return results.includes(undefined) ? directive : true;
}

function choose(directive: Directive, applies: true | Directive, chosen: Chosen): void {
  // The two ways through another machine share one place: whichever comes first wins.
  const name = directive.keyword === 'proxycommand' ? 'proxyjump' : directive.keyword;
  const keyword = KEYWORDS.find((known) => known === name);
  if (!keyword || (chosen[keyword] && keyword !== 'identityfile')) return;
  if (applies !== true) {
    throw configError(
      applies,
      'has a Match condition that Lifeboat cannot test; give --ssh-config a file without it',
    );
  }
  (chosen[keyword] ??= []).push(directive);
}

function walk(directives: Directive[], outer: true | Directive, pass: Pass): void {
  const host = pass.isFinal ? hostNameOf(pass.target, pass.chosen) : pass.target.host;
  let applies: Applies = outer;
  for (const directive of directives) {
    if (directive.keyword === 'host' || directive.keyword === 'match') {
      const own =
        directive.keyword === 'host' ? matchesList(directive.values, host) : judgeMatch(directive, pass);
      applies = own === true ? outer : own;
    } else if (applies !== false) {
      for (const file of directive.included ?? []) walk(file, applies, pass);
      choose(directive, applies, pass.chosen);
    }
  }
}

/** Picks the lines that apply to `target`, in OpenSSH's one or two passes. */
export function chooseDirectives(files: Directive[][], target: SshTarget): Chosen {
  const pass: Pass = { target, chosen: {}, isFinal: false, wantsFinal: false };
  for (const file of files) walk(file, true, pass);
  if (pass.wantsFinal || isYes(firstValue(pass.chosen, 'canonicalizehostname'))) {
    // The first pass settles the host's name, even where no line gave one.
    pass.chosen.hostname ??= [];
    pass.isFinal = true;
    for (const file of files) walk(file, true, pass);
  }
  return pass.chosen;
}
