import type { Caller } from './caller.ts';
import type { Connection } from './ssh/connection.ts';

/** What the command line or the service lends the engine for one job. */
export interface Context extends Caller {
  /** A connection to the mirror's server that is already signed in, to use instead of a new one. */
  signedIn?: Connection | undefined;
  /** Bytes a second on the wire, in place of the mirror's own limits. `Infinity` lifts them. */
  limit?: number | undefined;
  /** Back off when the line is busy, whatever the mirror's settings say. */
  backOff?: boolean | undefined;
}
