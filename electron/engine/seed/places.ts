import { z } from 'zod';
import { readDocument } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { type BytePath, join } from '../tree/names.ts';

const PARTS = {
  root: 'seed',
  origin: 'seed/origin.json',
  files: 'seed/files',
  /** There once all of the seed has been taken in. */
  listing: 'seed/listing',
  taken: 'seed/taken',
  spent: 'seed-spent',
  kept: 'seed-kept',
} as const;

export type SeedPlaces = Record<keyof typeof PARTS, BytePath>;

/** Where a seed waits for the first sync. docs/format.md says what each part holds. */
export function seedPlaces(layout: Layout): SeedPlaces {
  const parts = Object.entries(PARTS).map(([key, name]) => [key, join(layout.private, name)]);
  return Object.fromEntries(parts) as SeedPlaces;
}

const originSchema = z.object({
  folder: z.string(),
  move: z.boolean(),
  /** Another folder that has come to have that path, here or on another computer, must never be moved. */
  inode: z.number().optional(),
});

export type Origin = z.infer<typeof originSchema>;

export function readOrigin(places: SeedPlaces): Origin | undefined {
  return readDocument(places.origin, originSchema);
}
