// An apply leaves the same report as a restore does.
import type { ApplyReport } from '#shared/docket.ts';
import type { ReplacedInfo, RestoreReport, TargetTransport } from '#shared/restore.ts';
import type { Meter } from '../../meter.ts';
import { withReport } from '../../restore/report/write.ts';
import type { Snapshot } from '../../store/snapshot.ts';

export interface Circumstances {
  home: string;
  snapshot: Snapshot;
  startedAt: string;
  meter: Meter;
  transport: TargetTransport;
  replaced: ReplacedInfo | null;
}

export function writeReport(applied: ApplyReport, circumstances: Circumstances): ApplyReport {
  const { home, snapshot, startedAt, meter, transport, replaced } = circumstances;
  const { name, bytes, removed, undecided, shortfalls, proof } = applied;
  const { takenAt, partial, unread, excludes } = snapshot;
  const report: RestoreReport = {
    ...{ name, takenAt, partial, unread, excludes, transport, startedAt },
    ...{ bytes, removed, undecided, shortfalls, proof, replaced },
    by: 'reconcile',
    snapshot: applied.snapshot,
    target: applied.source,
    paths: [],
    overwrite: true,
    dryRun: false,
    restored: applied.restored + applied.overwritten + applied.merged,
    present: applied.alreadyDone,
    otherAttributes: 0,
    differing: [],
    failed: [...applied.failed, ...applied.skipped],
    seconds: meter.seconds,
    wireBytes: meter.wireBytes(),
    report: null,
  };
  const { report: files, reportFault } = withReport(report, home);
  return { ...applied, report: files?.html ?? null, ...(reportFault && { reportFault }) };
}
