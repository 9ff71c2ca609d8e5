import { InvalidArgumentError, Option } from 'commander';
import { parseRate, RATE_EXAMPLE } from '#shared/units.ts';

/** `run` hands its value to the engine, so a command only has to add it. */
export const limitOption = (): Option =>
  new Option(
    '--limit <rate>',
    "bytes a second on the wire, such as 500K, or none, in place of the mirror's limits; auto backs off when the line is busy",
  ).argParser((typed) => {
    const word = typed.trim().toLowerCase();
    if (word === 'auto') return word;
    const rate = word === 'none' ? Infinity : parseRate(typed);
    if (rate === undefined) throw new InvalidArgumentError(`Write it like ${RATE_EXAMPLE}, none or auto.`);
    return rate;
  });
