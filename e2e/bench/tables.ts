import { PEERS } from './runners.ts';
import type { Row, Unit } from './targets.ts';

export const TITLES: Record<Row['table'], string> = {
  bytes: 'Bytes on the wire',
  time: 'Time',
  limits: 'Scale, memory and the line',
};

const NAMES: Record<string, string> = { 'rsync-tuned': 'tuned rsync', unison: 'Unison' };
const TEXT_COLUMNS = [...Object.values(TITLES), 'Best peer', 'Result'];

const nameOf = (runner: string) => NAMES[runner] ?? runner;
const digits = (value: number, count: number) =>
  value.toLocaleString('en', { maximumSignificantDigits: count });

export const showRatio = (ratio: number) => `${digits(ratio, 3)} ×`;

export function showFigure(value: number, unit: Unit) {
  return {
    bytes: `${Math.round(value).toLocaleString('en')} B`,
    seconds: `${value.toFixed(2)} s`,
    milliseconds: `${digits(value, 3)} ms`,
    megabytes: `${digits(value, 3)} MB`,
    share: `${Number((value * 100).toFixed(1))}%`,
  }[unit];
}

export function showTarget({ target, unit }: Row) {
  if (target.kind === 'times') return showRatio(target.value);
  return `${target.kind === 'at most' ? '≤' : '≥'} ${showFigure(target.value, unit)}`;
}

/** By column. */
function cellsOf(row: Row): Record<string, string> {
  const show = (rival?: Row['rivals'][number]) =>
    rival ? showFigure(rival.figure, row.unit) + (rival.sameRun ? '' : '†') : '–';
  const [best] = row.rivals;
  const isOwnColumn = PEERS.some((peer) => peer === best?.name);
  const beside: Record<string, string> =
    row.table === 'limits'
      ? { 'With 100,000': show(best) }
      : {
          ...Object.fromEntries(
            PEERS.map((peer) => [nameOf(peer), show(row.rivals.find(({ name }) => name === peer))]),
          ),
          'Best peer': best ? nameOf(best.name) + (isOwnColumn ? '' : `, ${show(best)}`) : '–',
        };
  return {
    [TITLES[row.table]]: row.label,
    Lifeboat: showFigure(row.figure, row.unit),
    ...beside,
    Ratio: row.ratio === undefined ? '–' : showRatio(row.ratio),
    Target: showTarget(row),
    Result: row.met === undefined ? 'no peer' : row.met ? 'met' : 'missed',
  };
}

function layOut(rows: Record<string, string>[], markdown: boolean) {
  const columns = Object.keys(rows[0]).map((title) => {
    const cells = [title, ...rows.map((row) => row[title])];
    const width = Math.max(...cells.map((cell) => cell.length));
    const isText = TEXT_COLUMNS.includes(title);
    const [head, ...body] = cells.map((cell) => (isText ? cell.padEnd(width) : cell.padStart(width)));
    return [head, (markdown && !isText ? ':' : '').padStart(width, '-'), ...body];
  });
  const lines = columns[0].map((_, line) => columns.map((column) => column[line]));
  return lines
    .map((cells) => (markdown ? `| ${cells.join(' | ')} |` : cells.join('  ').trimEnd()))
    .join('\n');
}

export function tables(rows: Row[], { markdown = false } = {}) {
  const blocks = Object.keys(TITLES)
    .map((table) => rows.filter((row) => row.table === table).map(cellsOf))
    .filter((cells) => cells.length > 0)
    .map((cells) => layOut(cells, markdown));
  if (rows.some((row) => row.rivals.some(({ sameRun }) => !sameRun))) blocks.push('† From an earlier run.');
  return blocks.join('\n\n');
}
