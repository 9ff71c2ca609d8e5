import { LifeboatError } from '#shared/errors.ts';
import type { FleetView } from '#shared/fleet.ts';
import type { Context } from '../context.ts';
import type { Transport } from '../remote/open.ts';

export interface FleetOptions {
  /** A time as a person types it: "2031-03-09 14:30", ISO 8601, or 3h. */
  before?: string | undefined;
  /** These two default to the policy's. */
  minCopies?: number | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
  transport?: Transport | undefined;
}

/** `location` is `[user@]host:FOLDER` or a local folder; if undefined, the policy's. */
export async function readFleet(
  _location: string | undefined,
  _options: FleetOptions,
  _context: Context,
): Promise<FleetView> {
  throw new LifeboatError('internal', 'Reading the fleet is not built yet.');
}
