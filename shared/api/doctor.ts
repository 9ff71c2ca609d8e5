// The calls of "Test connection" and "Set up a key for me".
import { z } from 'zod';
import type { Check, Checkup, InstalledKey } from '../doctor.ts';
import { setupId, text } from './fields.ts';

/** The caller's own, to follow and cancel the work by. */
const jobId = z.uuid();

const subject = z.union([
  z.strictObject({ name: text }),
  z.strictObject({
    server: text,
    sshConfig: text.optional(),
    transport: z.enum(['auto', 'helper', 'sftp']).optional(),
  }),
]);

export type AskedSubject = z.infer<typeof subject>;

export const DOCTOR_INPUTS = {
  testConnection: z.strictObject({
    jobId,
    subject,
    hostKey: text.optional(),
    serverCommands: z.boolean().optional(),
  }),
  saveReport: z.strictObject({ jobId, folder: text }),
  followTest: z.strictObject({ jobId }),
  maySetUpKey: z.strictObject({}),
  setUpKey: z.strictObject({ jobId, subject }),
  visitNeedsKey: z.strictObject({ setupId }),
  setUpKeyOnVisit: z.strictObject({ setupId }),
};

export interface DoctorOutputs {
  /** A step that fails is an answer, and no failure of the call. `report` is the support report. */
  testConnection: { checkup: Checkup; report: string };
  /** Writes the report of that test, and gives the file's path. */
  saveReport: string;
  /** Null unless that test is running. */
  followTest: Check[] | null;
  maySetUpKey: boolean;
  setUpKey: InstalledKey;
  /** Whether whoever is adding a mirror had to give a password. */
  visitNeedsKey: boolean;
  setUpKeyOnVisit: InstalledKey;
}
