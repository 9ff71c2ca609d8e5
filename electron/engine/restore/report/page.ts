// The report for people: one page that needs nothing else, and prints.
import { formatCount, formatDuration, plural } from '#shared/format.ts';
import { isWhole, type PathTrouble, type RestoreReport } from '#shared/restore.ts';
import * as words from '#shared/restore-wording.ts';
import { EXAMPLES } from '../../store/state.ts';
import { Html, html } from './html.ts';
import STYLE from './report.css?raw';

const LISTED = 200;

const utc = (iso: string): string => `${iso.slice(0, 19).replace('T', ' ')} UTC`;
const line = (text: string | false): Html | false => text !== false && html`<p>${text}</p>`;

function list(title: string, items: (string | PathTrouble)[], total = items.length): Html | false {
  const rows = items
    .slice(0, LISTED)
    .map((item) =>
      typeof item === 'string'
        ? html`<li><code>${item}</code></li>`
        : html`<li><code>${item.path}</code> <span class="aside">${item.detail}</span></li>`,
    );
  const where = total === items.length ? '; the JSON report lists them all' : '';
  const more = total > rows.length && `And ${formatCount(total - rows.length)} more${where}.`;
  return (
    total > 0 &&
    html`<h3>${title}</h3>
      <ul>
        ${rows}
      </ul>
      ${line(more)}`
  );
}

const counted = (title: string, items: (string | PathTrouble)[]): Html | false =>
  list(`${title} (${formatCount(items.length)})`, items);

function verdict(report: RestoreReport): Html {
  const { dryRun, differing, failed, unread, proof, refusal, undecided = 0 } = report;
  const open = [
    differing.length > 0 && `${formatCount(differing.length)} left as found`,
    failed.length > 0 && `${formatCount(failed.length)} not restored`,
    !!proof?.unproved.length && `${formatCount(proof.unproved.length)} not proved`,
    unread.length > 0 && `${formatCount(unread.length)} never read by the sync`,
    undecided > 0 && `${formatCount(undecided)} undecided`,
  ].filter((part) => part !== false);
  const isDone = !dryRun && isWhole(report);
  const title = dryRun
    ? 'Dry run: nothing was written'
    : isDone
      ? 'Restored and proved'
      : 'Finished, with paths to look at';
  return html`<header class="${isDone && 'whole'}">
    <h1>${title}</h1>
    ${refusal && line(words.describeRefusal(refusal))}
    ${line(open.length > 0 && `Paths: ${open.join(', ')}.`)}
  </header>`;
}

function facts({ name, snapshot, takenAt, target, paths, startedAt, seconds }: RestoreReport): Html {
  const rows = {
    Mirror: name,
    'As of': `${utc(takenAt)} (${snapshot})`,
    Target: target,
    Scope: paths.length > 0 ? plural(paths.length, 'chosen path') : false,
    Started: utc(startedAt),
    Took: seconds < 1 ? 'under a second' : formatDuration(seconds),
  } as const;
  return html`<dl>
    ${Object.entries(rows).map(
      ([term, value]) =>
        value &&
        html`<dt>${term}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

function restored(report: RestoreReport): Html {
  const { dryRun, present, removed = 0, reset = 0, replaced, overwritten = [], paths } = report;
  const amount = words.describeAmount({ files: report.restored, bytes: report.bytes });
  return html`<h2>What ${dryRun ? 'would be' : 'was'} restored</h2>
    ${line(`${dryRun ? 'To write' : 'Written'}: ${amount}.`)}
    ${line(present > 0 && `There already, with the same content: ${plural(present, 'file')}.`)}
    ${line(reset > 0 && words.describeReset(reset))}
    ${line(removed > 0 && `Removed, as decided: ${plural(removed, 'file')}.`)}
    ${replaced && html`<p>What was replaced is saved in the mirror as ${replaced.id}: ${words.describeAmount(replaced)}. To put it back:<br /><code>${words.undoCommand(report, replaced.id)}</code></p>`}
    ${counted('Chosen paths', paths)} ${counted(dryRun ? 'To be replaced' : 'Replaced', overwritten)}`;
}

function left(report: RestoreReport): Html {
  const { differing, failed, shortfalls, undecided = 0 } = report;
  const parts = [
    line(undecided > 0 && `Still to decide: ${plural(undecided, 'row')} of the plan.`),
    ...words.describeKept(report).map(line),
    counted(words.TITLES.failed, failed),
    counted(words.TITLES.differing, differing),
    ...shortfalls.map((tally) =>
      list(words.describeShortfall(tally), tally.examples.slice(0, 10), tally.count),
    ),
    ...words.ownerAdvice(report).map(line),
  ];
  return html`<h2>What is left</h2>
    ${parts.some(Boolean) ? parts : line('Nothing.')}`;
}

function neverHeld({ partial, unread, excludes }: RestoreReport): Html {
  return html`<h2>What the mirror never held</h2>
    ${line(partial && words.PARTIAL_SNAPSHOT)}
    ${line(unread.length + excludes.length === 0 && 'No pattern excluded anything, and none of these paths is recorded as unread.')}
    ${counted(words.TITLES.unread, unread)}
    ${line(unread.length >= EXAMPLES && `A snapshot records only the first ${EXAMPLES} of those, so there may be more.`)}
    ${list(words.TITLES.excludes, excludes)}
    <p class="aside">A mirror never holds sockets, pipes, devices, access lists or extended attributes.</p>`;
}

export function reportPage(report: RestoreReport): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Lifeboat: ${report.by ?? 'restore'} of ${report.name}</title>
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        ${verdict(report)} ${facts(report)} ${restored(report)}
        <h2>What was proved</h2>
        ${line(words.describeProof(report))} ${counted(words.TITLES.unproved, report.proof?.unproved ?? [])}
        ${left(report)} ${neverHeld(report)}
      </body>
    </html>`.text;
}
