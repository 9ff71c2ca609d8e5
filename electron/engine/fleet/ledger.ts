// What this user's last reports said, and how they fared.
import { z } from 'zod';
import type { Reporting } from '#shared/fleet.ts';
import { HomeFile } from '../notify/home-file.ts';
import { policyFor } from '../policy/policy.ts';

const ledgerSchema = z.object({
  location: z.string(),
  reportedAt: z.string().nullable(),
  fault: z.object({ at: z.string(), message: z.string(), timedOut: z.boolean() }).nullable(),
  /** Stands for the places that were last found not to overlap. */
  apart: z.string().optional(),
});

export type Ledger = z.infer<typeof ledgerSchema>;

export const ledgerFile = (home: string): HomeFile<Ledger> =>
  new HomeFile(home, 'fleet/ledger', ledgerSchema);

export function readLedger(home: string, location: string): Ledger {
  const saved = ledgerFile(home).read();
  return saved?.location === location ? saved : { location, reportedAt: null, fault: null };
}

export function toReporting({ location, reportedAt, fault }: Ledger): Reporting {
  return { location, reportedAt, fault: fault && { at: fault.at, message: fault.message } };
}

/** Null if the policy names no fleet. */
export function reportingOf(home: string): Reporting | null {
  const { fleet } = policyFor(home);
  return fleet === undefined ? null : toReporting(readLedger(home, fleet));
}
