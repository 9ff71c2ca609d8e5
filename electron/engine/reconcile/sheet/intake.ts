// Finds the plan that sheets belong to, and what they change in it.
import type { SheetRemark } from '#shared/docket.ts';
import { LifeboatError } from '#shared/errors.ts';
import { formatCount, plural, printable } from '#shared/format.ts';
import { groupBy } from '../../collections.ts';
import { findRegistration, mirrorNames } from '../../mirror/registry.ts';
import type { Answers } from '../docket/decisions.ts';
import { Docket, listPlans } from '../docket/docket.ts';
import { type Answer, cellOf, idOf, isEntry, readAnswers } from './answers.ts';
import { placeOf, readSheets } from './files.ts';
import { ORIGIN, type Origin } from './format.ts';
import { type Outdated, withoutOutdated } from './outdated.ts';
import type { Sheet, SheetRow } from './parse.ts';

const MAX_SHOWN_FAULTS = 200;

export interface Intake {
  docket: Docket;
  /** By id, for every row that the sheets hold. */
  answers: Map<string, Answer>;
  /** The decisions that differ from the docket's. Null withdraws one. */
  changes: Map<string, Answer>;
  notes: SheetRemark[];
  /** Rows that are known to have changed before the server is looked at. */
  outdated: Outdated[];
}

export function describeRemark({ file, row, message }: SheetRemark): string {
  return printable(`${file}${row === null ? '' : `, row ${row}`}: ${message}`);
}

/** Its message has a line for each fault. */
export class SheetFaults extends LifeboatError {
  constructor(readonly faults: SheetRemark[]) {
    const more = faults.length - MAX_SHOWN_FAULTS;
    const lines = [
      `Nothing was changed. Put ${faults.length === 1 ? 'this' : `these ${formatCount(faults.length)}`} right, and try again:`,
      ...faults.slice(0, MAX_SHOWN_FAULTS).map((fault) => `  ${describeRemark(fault)}`),
      ...(more > 0 ? [`  and ${formatCount(more)} more`] : []),
    ];
    super('bad-plan', lines.join('\n'));
  }
}

/** No plan that is kept here has any of the sheets' ids. */
export class UnknownPlan extends LifeboatError {
  constructor(
    message: string,
    readonly ids: string[],
    /** As the sheets tell it. */
    readonly origin: Origin | undefined,
  ) {
    super('bad-plan', message);
  }
}

function originOf(entries: SheetRow[]): Origin | undefined {
  const line = entries.find((entry) => cellOf(entry, 'snapshot') && cellOf(entry, 'source'));
  if (!line) return undefined;
  const [snapshot = '', base, source = ''] = ORIGIN.map((column) =>
    cellOf(line, column)?.trim().replace(/^'/, ''),
  );
  return { snapshot, base: base || null, source };
}

/** The plan that has the most of `ids`. Of equals it is the newest, looking first at those of `source`. */
function bestPlan(home: string, name: string, ids: string[], source?: string): Docket | undefined {
  const plans = listPlans(home, name).sort(
    (a, b) => Number(b.source === source) - Number(a.source === source),
  );
  let best: { docket: Docket; known: number } | undefined;
  for (const { plan } of plans) {
    const docket = Docket.open(home, name, plan);
    const known = ids.filter((id) => docket.row(id)).length;
    if (known === ids.length) return docket;
    if (known > (best?.known ?? 0)) best = { docket, known };
  }
  return best?.docket;
}

function notOurs(home: string, name: string, ids: string[], sheets: Sheet[], origin?: Origin): LifeboatError {
  const others = mirrorNames(home).filter((other) => other !== name && findRegistration(home, other));
  const owner = ids.length > 0 && others.find((other) => bestPlan(home, other, ids));
  const files = sheets.length === 1 ? sheets[0]?.file : plural(sheets.length, 'sheet');
  const message = owner
    ? `The plan in ${files} is for the mirror ${owner}, not ${name}, so nothing was changed.`
    : `This computer keeps no plan of ${name} with the ids in ${files}, so nothing was changed. If the plan was made on another computer, plan again here with the same flags; the same ids will then match, and decisions in the file are kept.`;
  return new UnknownPlan(printable(message), ids, owner ? undefined : origin);
}

/** All or nothing: any fault in any sheet is thrown, with all the others. It records nothing. */
export function takeIn(home: string, name: string, files: string[], source?: string): Intake {
  const sheets = readSheets(files);
  const entries = sheets.flatMap(({ rows }) => rows.filter((row) => !row.aboveHeader && isEntry(row)));
  const ids = entries.map(idOf).filter(Boolean);
  const docket = bestPlan(home, name, ids, source);
  if (!docket) {
    const faults = sheets.flatMap(({ fault }) => fault ?? []);
    throw faults.length > 0 ? new SheetFaults(faults) : notOurs(home, name, ids, sheets, originOf(entries));
  }
  const { current, outdated } = docket.summary.remade
    ? withoutOutdated(sheets, docket.rows(), (id) => docket.row(id) !== undefined)
    : { current: sheets, outdated: [] };
  const { answers, faults, notes } = readAnswers(current, docket.rows(), (id) => docket.row(id));
  if (faults.length > 0) throw new SheetFaults(faults);

  const places = new Map(sheets.map(({ file }) => [file, placeOf(file)]));
  const changes = new Map<string, Answer>();
  for (const [id, answer] of answers) {
    const { file, row, decision } = answer;
    const { path, decision: earlier = null } = docket.row(id) ?? {};
    if (decision === earlier) continue;
    // An empty cell is no answer, unless the answer came from that very cell and has been rubbed out.
    const isOwn = docket.sheetOf(id) === places.get(file);
    if (decision || isOwn) changes.set(id, answer);
    if (!earlier || isOwn) continue;
    const news = decision
      ? `"${decision}" replaces the earlier decision, "${earlier}"`
      : `it is empty here, so the earlier decision, "${earlier}", stands`;
    notes.push({ file, row, message: `${path}: ${news}` });
  }
  return { docket, answers, changes, notes, outdated };
}

/** As one step, which one undo takes back. */
export function recordAnswers(docket: Docket, changes: Map<string, Answer>): void {
  const groups = groupBy(changes, ([, { decision, file }]) => `${decision} ${file}`);
  const step = [...groups.values()].flatMap((group): Answers[] =>
    group
      .slice(0, 1)
      .map(([, { decision, file }]) => ({ ids: group.map(([id]) => id), decision, sheet: placeOf(file) })),
  );
  if (step.length > 0) docket.record(step);
}
