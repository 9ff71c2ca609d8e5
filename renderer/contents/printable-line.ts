import { printable } from '#shared/format.ts';

/** A line of a file keeps its tabs. */
export const printableLine = (text: string): string => text.split('\t').map(printable).join('\t');
