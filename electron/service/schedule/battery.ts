import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What Linux says, for a service that has no desktop shell to tell it. False wherever it says nothing. */
export function isDischarging(supplies = '/sys/class/power_supply'): boolean {
  return (orNothing(() => readdirSync(supplies)) ?? []).some((supply) => {
    const read = (fact: string): string | undefined =>
      orNothing(() => readFileSync(join(supplies, supply, fact), 'utf8').trim());
    // A wireless mouse has a battery too, whose scope is "Device".
    return read('type') !== 'Mains' && read('scope') !== 'Device' && read('status') === 'Discharging';
  });
}
