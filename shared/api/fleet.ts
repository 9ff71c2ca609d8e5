// The calls of the Fleet screen, and of this computer's part in a fleet.
import { z } from 'zod';
import type { FleetView } from '../fleet.ts';
import { text } from './fields.ts';

export const FLEET_INPUTS = {
  readFleet: z.strictObject({
    jobId: z.uuid(),
    /** Without one, the policy's. */
    location: text.optional(),
    sshConfig: text.optional(),
    minCopies: z.int().min(1).optional(),
    before: z.iso.datetime().optional(),
    hostKey: text.optional(),
    /** Nobody asked for this reading, so it asks for no secret. */
    unattended: z.boolean().optional(),
    /** The reports that were kept from the last reading, with no connection. */
    last: z.boolean().optional(),
  }),
  /** `make` makes the key if there is none. */
  publicKey: z.strictObject({ make: z.boolean() }),
};

export interface PublicKey {
  line: string;
  fingerprint: string;
}

export interface FleetOutputs {
  readFleet: FleetView;
  publicKey: PublicKey | null;
}
