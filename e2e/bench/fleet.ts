// The whole `fleet` command, from its start, against a folder of reports that each name a year's snapshots.
import fs from 'node:fs';
import type { SnapshotRow } from '../../electron/engine/fleet/report.ts';
import { copyOf, reportOf } from '../../electron/engine/fleet/samples.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { LINKS } from '../rig/link.ts';
import { openSite } from '../rig/site.ts';
import { dice } from '../rig/trees.ts';
import type { Trial } from './stage.ts';

const HOUR_MS = 3_600_000;
/** What the usual retention keeps, as hours before now, oldest first. */
const KEPT = [
  ...Array.from({ length: 52 }, (_, week) => (56 - week) * 168),
  ...Array.from({ length: 30 }, (_, day) => (32 - day) * 24),
  ...Array.from({ length: 48 }, (_, hour) => 48 - hour),
];

function writeReports(folder: string, count: number, seed: string) {
  const { below } = dice(seed);
  const now = Date.now();
  fs.mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const machine = `laptop-${index}`;
    // No two machines see the same tree, so that their reports do not compress against each other.
    const snapshots = KEPT.map((hours): SnapshotRow => [
      10_000 - hours,
      now - hours * HOUR_MS + below(HOUR_MS),
      100_000 - hours + below(500),
      9e11 + below(1e9),
    ]);
    const report = reportOf(machine, now, [copyOf(snapshots, now)]);
    fs.writeFileSync(`${folder}/${machine}.json`, JSON.stringify(report));
    fs.writeFileSync(`${folder}/${machine}.expected`, '');
  }
}

export async function readReports(trial: Trial, count: number) {
  const site = await openSite();
  try {
    writeReports(site.at('fleet'), count, trial.seed);
    site.link.shape = LINKS.dsl;
    for (const transport of ['helper', 'sftp']) {
      site.link.reset();
      const began = performance.now();
      const flags = ['--ssh-config', site.sshConfig, '--transport', transport];
      const { code, body } = await lifeboatAt(site).json('fleet', `studio:${site.at('fleet')}`, ...flags);
      const seconds = (performance.now() - began) / 1000;
      if (code !== 0 || body.mirrors[0].freshCopies !== count)
        throw new Error(`fleet exited ${code}, with ${JSON.stringify(body.error ?? body.mirrors)}`);
      trial.record(`fleet/${transport}`, 'lifeboat', { seconds, bytes: site.link.total(), files: count });
    }
  } finally {
    await site.close();
  }
}
