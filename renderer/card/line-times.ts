const SIX_DAYS_MS = 6 * 86_400_000;

export function dayOf(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { month: 'long', day: 'numeric' });
}

/** No more of a time to come than it takes to tell which is meant. */
export function soon(time: string, now: number): string {
  const date = new Date(time);
  if (date.getTime() - now > SIX_DAYS_MS) return dayOf(time);
  const weekday = date.toDateString() === new Date(now).toDateString() ? undefined : 'long';
  return date.toLocaleString(undefined, { weekday, hour: 'numeric', minute: '2-digit' });
}
