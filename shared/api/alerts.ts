// What Lifeboat tells its owner unasked. Times are ISO 8601.

/** Webhooks match on these, so a kind is never renamed or removed. */
export const ALERT_KINDS = [
  'mass-deletion',
  'held',
  'damaged',
  'sign-in-needed',
  'unavailable',
  'stale',
  'local-edit',
  'outpaced',
] as const;

export type AlertKind = (typeof ALERT_KINDS)[number];

export interface Alert {
  /** New for each announcement, and the same when one is delivered again. */
  id: string;
  kind: AlertKind;
  mirror: string;
  title: string;
  message: string;
  at: string;
  /** It has been announced before, and is still so. */
  reminder: boolean;
}

/** A call to a webhook or a heartbeat address that did not get through. It never holds the address. */
export interface Undelivered {
  mirror: string;
  channel: 'webhook' | 'heartbeat';
  /** The last attempt, and why it failed, as a short phrase. */
  at: string;
  cause: string;
  /** How many calls are still to be tried again. */
  waiting: number;
}

export interface AlertsOverview {
  /** The latest announcement of each trouble that has not ended. */
  standing: Alert[];
  undelivered: Undelivered[];
}

const TABS: Partial<Record<AlertKind, string>> = { held: 'held', damaged: 'verify' };

/** The screen on which an alert can be dealt with. For most, that is the mirror's card. */
export function alertRoute({ kind, mirror }: Pick<Alert, 'kind' | 'mirror'>): string {
  const tab = TABS[kind];
  return tab ? `#/mirror/${encodeURIComponent(mirror)}/${tab}` : '#/';
}

/** Chat services and Linux's notifications read tags in plain text, and a name from a server may hold some. */
export function withoutTags(text: string): string {
  return text.replaceAll('<', '‹').replaceAll('>', '›');
}
