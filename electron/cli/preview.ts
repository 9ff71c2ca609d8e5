import { formatBytes, plural } from '#shared/format.ts';
import { describeEstimate, describeGuard, type SyncPreview } from '#shared/preview.ts';
import { CHANGE_KINDS } from '#shared/reports.ts';
import { describeChanges, describeFinding, listed } from './wording.ts';

export function describePreview(preview: SyncPreview): string[] {
  const { name, changes, paths, mended, findings, unread, unreadCount } = preview;
  const { headline, caveat } = describeEstimate(preview);
  const details = [
    ...CHANGE_KINDS.filter((kind) => changes[kind] > 0).flatMap((kind) => [
      `Would be ${kind}:`,
      ...listed(
        paths[kind].map(
          ({ path, from, bytes }) => `${from ? `${from} -> ` : ''}${path} (${formatBytes(bytes)})`,
        ),
        changes[kind],
      ),
    ]),
    ...(mended > 0 ? [`${plural(mended, 'file')} missing or edited in current/ would be put back.`] : []),
    ...(unreadCount > 0
      ? [
          'Could not be read:',
          ...listed(
            unread.map(({ path }) => path),
            unreadCount,
          ),
        ]
      : []),
    describeGuard(preview),
    ...findings.flatMap(describeFinding),
    headline,
    ...(caveat ? [caveat] : []),
  ];
  const summary = describeChanges(changes) || 'no changes';
  return [`${name}: dry run, ${summary}; the copy was not touched`, ...details.map((line) => `  ${line}`)];
}
