// The calls that erase a copy for good.
import { z } from 'zod';
import { text as name } from './fields.ts';

export const RETIRE_INPUTS = {
  planRetirement: z.strictObject({ name }),
  retireMirror: z.strictObject({ name, evenIfHeld: z.boolean() }),
  forgetRetirement: z.strictObject({ name }),
};

export interface RetireOutputs {
  forgetRetirement: null;
  planRetirement: {
    folder: string;
    files: number;
    bytes: number;
    held: boolean;
    /** An earlier attempt began to erase it. */
    resuming: boolean;
    warnings: string[];
    /** What erasing does not do. */
    limits: string;
  };
  retireMirror: {
    folder: string;
    /** What else was in the folder, and so still is. */
    left: string[];
    fleet: 'reported' | 'none' | 'failed';
    fleetFault?: string;
  };
}
