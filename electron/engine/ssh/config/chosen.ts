import { configError, type Directive } from '../config-file.ts';
import { parsePort } from '../source.ts';

const FORMER_NAMES = new Map([
  ['challengeresponseauthentication', 'kbdinteractiveauthentication'],
  ['skeyauthentication', 'kbdinteractiveauthentication'],
  ['tisauthentication', 'kbdinteractiveauthentication'],
  ['dsaauthentication', 'pubkeyauthentication'],
  ['identityfile2', 'identityfile'],
  ['pubkeyacceptedkeytypes', 'pubkeyacceptedalgorithms'],
  ['smartcarddevice', 'pkcs11provider'],
]);
const CUMULATIVE = ['identityfile', 'certificatefile'];
const NEVER_EMPTY = ['hostname', 'user', 'hostkeyalias', 'bindaddress'];
const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export const isNone = (text: string): boolean => text.toLowerCase() === 'none';

/** The lines that apply to one host, by keyword in lower case. The first wins, except where they add up. */
export class Chosen {
  private readonly lines = new Map<string, Directive[]>();

  add(line: Directive): void {
    const keyword = FORMER_NAMES.get(line.keyword) ?? line.keyword;
    const earlier = this.all(keyword);
    if (earlier.length > 0 && !CUMULATIVE.includes(keyword)) return;
    if (line.values[0] === '' && NEVER_EMPTY.includes(keyword))
      throw configError(line, `gives ${line.name} no value; add one or remove the line`);
    // `none` is no value here: ssh lets a later line give one.
    if (keyword === 'connecttimeout' && line.values[0] === 'none') return;
    // The two ways through another machine compete, though `ProxyJump none` leaves room for a command.
    if (keyword === 'proxyjump' && this.line('proxycommand')) return;
    if (keyword === 'proxycommand' && this.unlessNone('proxyjump')) return;
    this.lines.set(keyword, [...earlier, line]);
  }

  keywords(): string[] {
    return [...this.lines.keys()];
  }

  all(keyword: string): Directive[] {
    return this.lines.get(keyword) ?? [];
  }

  line(keyword: string): Directive | undefined {
    return this.all(keyword)[0];
  }

  unlessNone(keyword: string): Directive | undefined {
    const line = this.line(keyword);
    return line && !isNone(line.values[0]) ? line : undefined;
  }

  value(keyword: string): string | undefined {
    return this.line(keyword)?.values[0];
  }

  /** One of `words`, in lower case. `true` and `false` read as `yes` and `no`. */
  oneOf<Word extends string>(keyword: string, words: readonly Word[]): Word | undefined {
    const line = this.line(keyword);
    if (!line) return undefined;
    const given = line.values[0]
      .toLowerCase()
      .replace(/^true$/, 'yes')
      .replace(/^false$/, 'no');
    const word = words.find((known) => known === given);
    if (!word) throw configError(line, `gives ${line.name} a wrong value; use ${words.join(' or ')}`);
    return word;
  }

  flag(keyword: string, otherwise: boolean): boolean {
    const word = this.oneOf(keyword, ['yes', 'no']);
    return word ? word === 'yes' : otherwise;
  }

  count(keyword: string, otherwise: number): number {
    const line = this.line(keyword);
    if (!line) return otherwise;
    if (!/^\+?\d+$/.test(line.values[0]))
      throw configError(line, `gives ${line.name} a wrong value; use a whole number`);
    return Number(line.values[0]);
  }

  port(): number {
    const line = this.line('port');
    if (!line || line.values[0] === 'ssh') return 22;
    const port = parsePort(line.values[0]);
    if (port === undefined) throw configError(line, 'has a wrong port; use a number from 1 to 65535');
    return port;
  }

  /** Undefined for no limit. */
  seconds(keyword: string): number | undefined {
    const line = this.unlessNone(keyword);
    if (!line) return undefined;
    const text = line.values[0].toLowerCase();
    if (!/^(\d+[smhdw])*\d*$/.test(text))
      throw configError(line, 'has a wrong time; use a number of seconds');
    const parts = [...text.matchAll(/(\d+)(\D?)/g)];
    return (
      parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS[unit] ?? 1), 0) || undefined
    );
  }
}
