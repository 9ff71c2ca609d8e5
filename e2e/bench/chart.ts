import { showFigure, showRatio, showTarget, TITLES } from './tables.ts';
import { type Row, shareOfTarget } from './targets.ts';

const WIDTH = 900;
const MARGIN = 20;
const PLOT = { left: 365, right: 690 };
const ROW_HEIGHT = 22;

// It paints its own background, since the page's theme need not be the system's.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #d8dee4; --met: #0969da; --missed: #bc4c00; }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #e6edf3; --faint: #9198a1; --grid: #30363d; --met: #4493f8; --missed: #f0883e; }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink); }
  .title { font-size: 15px; font-weight: 600; }
  .note { font-size: 12px; fill: var(--faint); }
  .paper { fill: var(--paper); }
  .grid { stroke: var(--grid); }
  .par { stroke: var(--faint); }
  .target { stroke: var(--ink); stroke-width: 2; }
  rect.met { fill: var(--met); }
  .missed { fill: var(--missed); font-weight: 600; }`;

interface Axis {
  caption: string;
  ticks: [value: number, label: string][];
  /** Where bars start. */
  origin: number;
  /** From 0 to 1 across the plot. */
  place(value: number): number;
  value(row: Row): number;
  target(row: Row): number;
}

const escaped = (words: string) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x: number, y: number, words: string, style = '', anchor = 'start') =>
  `<text x="${x}" y="${y}" class="${style}" text-anchor="${anchor}">${escaped(words)}</text>`;
const upright = (x: number, top: number, bottom: number, style: string) =>
  `<line x1="${x}" x2="${x}" y1="${top}" y2="${bottom}" class="${style}"/>`;

/** Logarithmic, so that half and double are as far from par. */
function ratioAxis(rows: Row[], base: number): Axis {
  const power = (value: number) => Math.log(value) / Math.log(base);
  const powers = rows.flatMap((row) => [row.ratio ?? 1, row.target.value]).map(power);
  const low = Math.floor(Math.min(-1, ...powers));
  const high = Math.ceil(Math.max(0, ...powers));
  const values = Array.from({ length: high - low + 1 }, (_, index) => base ** (low + index));
  return {
    caption: 'as a multiple of the best peer; left of 1 × is better',
    ticks: values
      .filter((_, index) => values.length <= 6 || (low + index) % 2 === 0)
      .map((value) => [value, showRatio(value)]),
    origin: 1,
    place: (value) => (power(value) - low) / (high - low),
    value: (row) => row.ratio ?? 1,
    target: (row) => row.target.value,
  };
}

const SHARE_AXIS: Axis = {
  caption: 'as a share of what the target allows; shorter is better',
  ticks: [0, 0.5, 1, 1.5].map((value) => [value, `${value * 100}%${value === 1.5 ? '+' : ''}`]),
  origin: 0,
  place: (value) => Math.max(0, Math.min(1, value / 1.5)),
  value: shareOfTarget,
  target: () => 1,
};

function panel(title: string, rows: Row[], axis: Axis, top: number) {
  const x = (value: number) => Math.round(PLOT.left + axis.place(value) * (PLOT.right - PLOT.left));
  const first = top + 30;
  const bottom = first + rows.length * ROW_HEIGHT;
  const shapes = [text(MARGIN, top, title, 'title'), text(PLOT.left, top, axis.caption, 'note')];
  for (const [value, label] of axis.ticks) {
    shapes.push(text(x(value), first - 6, label, 'note', 'middle'));
    shapes.push(upright(x(value), first, bottom, value === axis.origin ? 'par' : 'grid'));
  }
  for (const [index, row] of rows.entries()) {
    const y = first + index * ROW_HEIGHT;
    const style = row.met ? 'met' : 'missed';
    const [from, to] = [x(axis.origin), x(axis.value(row))].sort((a, b) => a - b);
    const figure = row.ratio === undefined ? showFigure(row.figure, row.unit) : showRatio(row.ratio);
    shapes.push(
      text(MARGIN, y + 15, row.label),
      `<rect x="${from}" y="${y + 5}" width="${Math.max(2, to - from)}" height="12" class="${style}"/>`,
      upright(x(axis.target(row)), y + 2, y + 20, 'target'),
      text(PLOT.right + 80, y + 15, figure, style, 'end'),
      text(PLOT.right + 90, y + 15, `${row.met ? 'met' : 'missed'}: ${showTarget(row)}`, 'note'),
    );
  }
  return { shapes, bottom };
}

/** An SVG of every row that could be judged, met or missed. */
export function chart(rows: Row[], footnote: string) {
  const judged = rows.filter((row) => row.met !== undefined);
  const shapes = [];
  let top = MARGIN + 12;
  for (const [table, title] of Object.entries(TITLES)) {
    const own = judged.filter((row) => row.table === table);
    if (own.length === 0) continue;
    const axis = table === 'limits' ? SHARE_AXIS : ratioAxis(own, table === 'bytes' ? 10 : 2);
    const drawn = panel(title, own, axis, top);
    shapes.push(...drawn.shapes);
    top = drawn.bottom + 36;
  }
  const score = `Lifeboat meets ${judged.filter((row) => row.met).length} of ${judged.length} targets`;
  const size = `width="${WIDTH + MARGIN}" height="${top + MARGIN}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH + MARGIN} ${top + MARGIN}" role="img">`,
    `<title>${score}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect ${size} rx="8" class="paper"/>`,
    ...shapes,
    text(MARGIN, top, `${score}. An upright stroke marks each target. ${footnote}`, 'note'),
    '</svg>\n',
  ].join('\n');
}
