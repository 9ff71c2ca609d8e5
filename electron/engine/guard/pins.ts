import type { Pin } from '../store/state.ts';
import { DAY_MS, isoTime } from '../time.ts';

const PIN_DAYS = 90;

/** When an automatic pin lapses, if its cause ends now. */
export function pinExpiry(): string {
  return isoTime(Date.now() + PIN_DAYS * DAY_MS);
}

/** One pin of each kind for a snapshot is enough: a new one takes the old one's place. */
export function withPin(pins: Pin[], pin: Pin): Pin[] {
  return [...livePins(pins).filter(({ snapshot, by }) => snapshot !== pin.snapshot || by !== pin.by), pin];
}

export function livePins(pins: Pin[]): Pin[] {
  return pins.filter(({ until }) => until === null || until > isoTime());
}
