// A spreadsheet reads a cell as if it had been typed, quotes or no quotes. These keep people's text as text.
import { printable } from '#shared/format.ts';

const FORMULA = /^[\s=+\-@'＝＋－＠]|^#(n\/a|[\w/]+[!?])$/i;
const BOOLEAN = /^(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar)\s*$/i;
const MONTHS = [
  'january february march april may june july august september october november december',
  'januar februar märz mrz mai juni juli oktober dezember januari februari maart mrt mei augustus',
  'janvier février mars avril juin juillet août septembre octobre novembre décembre',
  'enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre',
  'gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre',
].flatMap((names) => names.split(' '));
const DATE_WORDS = new Set([
  ...MONTHS.flatMap((month) => [month, month.slice(0, 3), month.slice(0, 4)]),
  'am',
  'pm',
]);
const FIGURES = /^[\p{Nd}\p{Sc}\s.,:/+\-%()']+$/u;

function isNumberOrDate(text: string): boolean {
  if (!/\p{Nd}/u.test(text)) return false;
  const figures = text
    .replace(/(?<=[\d.])[et](?=[+-]?\d)|(?<=:[\d.]+)z$/gi, '')
    .replace(/\p{L}+/gu, (word) => (DATE_WORDS.has(word.toLowerCase()) ? '' : word));
  return FIGURES.test(figures);
}

function guard(text: string, prefix: string): string {
  // Where lists are separated by semicolons, a spreadsheet starts a new cell at one, even inside quotes.
  const shown = printable(text).replace(/;(?=[\s"]*[=+\-@])/g, '\\x3b');
  return FORMULA.test(shown) || BOOLEAN.test(shown) || isNumberOrDate(shown) ? prefix + shown : shown;
}

/** Guarded, it is still a path to the same file. */
export const pathCell = (path: string): string => guard(path, './');

export const textCell = (text: string): string => guard(text, "'");

/** A header, an id or a decision, without what typing, pasting and saving add. */
export function wordOf(cell = ''): string {
  if (/^[a-z\d]*$/.test(cell)) return cell;
  return cell
    .normalize('NFKC')
    .replace(/[\p{Cf}\0\x1a"'‘’“”]/gu, '') // eslint-disable-line no-control-regex
    .trim()
    .toLowerCase();
}
