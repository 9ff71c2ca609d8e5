import { z } from 'zod';

/** The schemas check shapes alone. What a name or a source may be is the engine's to say, in its own words. */
export const text = z
  .string()
  .max(4096)
  .refine((value) => !value.includes('\0'), 'it holds a NUL character');

export const offset = z.number().int().nonnegative();

/** Chosen by the caller, who can then end the set-up while it is still signing in. */
export const setupId = z.uuid();
