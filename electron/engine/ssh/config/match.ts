import { BlockList, isIP } from 'node:net';
import os from 'node:os';
import { configError, type Directive, localUser } from '../config-file.ts';
import { matchesList } from '../patterns.ts';
import type { Query } from './query.ts';
import { expandCommand } from './tokens.ts';
import { sshRelease } from './version.ts';

interface Condition {
  name: string;
  isNegated: boolean;
  argument: string;
}

const WITHOUT_ARGUMENT = ['all', 'canonical', 'final'];
/** What `Match command` sees. The real commands differ by server, and all go over one connection. */
const COMMAND = 'lifeboat';

function conditionsOf(line: Directive): Condition[] {
  const words = [...line.values];
  const conditions: Condition[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, negation, written = '', joined] = /^(!?)([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const name = written.toLowerCase();
    if (words[0] === '=') words.shift();
    const argument = WITHOUT_ARGUMENT.includes(name) ? '' : joined || (words.shift() ?? joined);
    if (argument === undefined) throw configError(line, `gives Match ${written} nothing to match; add it`);
    conditions.push({ name, isNegated: negation === '!', argument });
  }
  return conditions;
}

function isOnNetwork(line: Directive, list: string): boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');
  // Kept apart, because one list would find every IPv4 address in ::/0.
  const networks = { ipv4: new BlockList(), ipv6: new BlockList() };
  for (const network of list.split(',')) {
    const [, address = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(network) ?? [];
    const most = isIP(address) === 4 ? 32 : 128;
    if (!isIP(address) || Number(bits) > most)
      throw configError(line, `has a wrong network, "${network}"; write it as 192.168.1.0/24`);
    networks[familyOf(address)].addSubnet(address, Number(bits ?? most), familyOf(address));
  }
  return Object.values(os.networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .some(({ address }) => networks[familyOf(address)].check(address, familyOf(address)));
}

async function succeeds(line: Directive, written: string, query: Query): Promise<boolean> {
  query.checkMayRun(line);
  const command = expandCommand(line, written, query.facts());
  const { runTest } = await import('../route/shell.ts');
  return runTest(line, command, query.options.signal);
}

/** Undefined for a condition that is not known here. */
async function holds(
  line: Directive,
  { name, argument }: Condition,
  query: Query,
): Promise<boolean | undefined> {
  const matches = (text: string): boolean =>
    text ? matchesList(argument.split(','), text) : argument === '';
  const matchesHost = (host: string): boolean =>
    matchesList(argument.toLowerCase().split(','), host.toLowerCase());
  const isJumpHost = query.options.after !== undefined;
  switch (name) {
    case 'all':
      return true;
    case 'canonical':
    case 'final':
      return query.settledName !== undefined;
    case 'host':
      return matchesHost(query.hostName());
    case 'originalhost':
      return matchesHost(query.target.host);
    case 'user':
      return matches(query.facts().user);
    case 'localuser':
      return matches(localUser());
    case 'tagged':
      return matches(query.chosen.value('tag') ?? '');
    case 'version':
      return matches(sshRelease());
    case 'sessiontype':
      return matches(isJumpHost ? 'none' : 'exec');
    case 'command':
      return matches(isJumpHost ? '' : COMMAND);
    case 'localnetwork':
      return isOnNetwork(line, argument);
    case 'exec':
      return succeeds(line, argument, query);
    default:
      return undefined;
  }
}

/** `Match final` asks for a second pass wherever it stands, even in a block that does not apply. */
export function asksForFinalPass(line: Directive): boolean {
  return conditionsOf(line).some(({ name, isNegated }) => name === 'final' && !isNegated);
}

/** Stops at the first condition that fails, so that no command after it is run. */
export async function judgeMatch(line: Directive, query: Query): Promise<boolean> {
  for (const condition of conditionsOf(line)) {
    const result = await holds(line, condition, query);
    if (result === undefined) query.unjudged ??= line;
    if (result === undefined || result === condition.isNegated) return false;
  }
  return true;
}
