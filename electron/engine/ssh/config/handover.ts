import { isIP } from 'node:net';
import { allowedBy, OFFERED, SIGNATURES } from '../algorithms.ts';
import { configError, type Directive, expandTilde } from '../config-file.ts';
import { NeedsOpenSsh } from '../openssh/handover.ts';
import { matchesList } from '../patterns.ts';
import { isCanonicalised } from './canonical.ts';
import { OUT_OF_REACH, WITHIN_REACH } from './keywords.ts';
import type { Query } from './query.ts';

const TURNED_OFF = /^(no|false|none|default|default none|0|0 0)$/i;
const PATHS = ['identityfile', 'certificatefile', 'identityagent', 'userknownhostsfile', 'revokedhostkeys'];

function isOutOfReach(keyword: string, line: Directive, query: Query): boolean {
  const { chosen } = query;
  const [value] = line.values;
  const isOn = !TURNED_OFF.test(line.values.join(' '));
  if (PATHS.includes(keyword) && line.values.some((file) => expandTilde(file).startsWith('~'))) return true;
  switch (keyword) {
    case 'revokedhostkeys':
      return line.values.length > 1;
    case 'kexalgorithms':
    case 'ciphers':
    case 'macs':
    case 'hostkeyalgorithms':
      return allowedBy(value, OFFERED[keyword]).length === 0;
    case 'pubkeyacceptedalgorithms':
      return allowedBy(value, SIGNATURES).length < SIGNATURES.length;
    case 'bindaddress':
      return query.isDirect() && !isIP(value);
    case 'proxyusefdpass':
      return isOn && query.jumps().length === 0 && !query.isDirect();
    case 'canonicalizepermittedcnames':
      // Node's resolver does not tell which name an alias led to.
      return isOn && isCanonicalised(query);
  }
  if (OUT_OF_REACH.has(keyword)) return isOn;
  const ignored = chosen.value('ignoreunknown')?.toLowerCase().split(',') ?? [];
  return !WITHIN_REACH.has(keyword) && !matchesList(ignored, keyword);
}

/** Why the built-in client would not connect as `ssh` does, if it would not. */
export function findHandover(query: Query): NeedsOpenSsh | undefined {
  const { chosen, unjudged } = query;
  const isBeyond = (keyword: string) => (line: Directive) => isOutOfReach(keyword, line, query);
  const line =
    unjudged ?? chosen.keywords().flatMap((keyword) => chosen.all(keyword).filter(isBeyond(keyword)))[0];
  if (!line) return undefined;
  const problem = `has a ${line.name} that Lifeboat's own client cannot honour`;
  const fallback = configError(line, `${problem}; correct or remove it, or let Lifeboat use OpenSSH's ssh`);
  return new NeedsOpenSsh(fallback, `${line.name} in ssh_config`);
}
