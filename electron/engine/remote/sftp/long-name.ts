// Beside each name, a server sends a line like that of `ls -l`. It is meant for people, and is the only place
// where version 3 has owners' names and whole dates.

/** Mode, link count, owner, group, size, month. A name with a space in it is ambiguous, and does not match. */
const OWNERS = /^\S{10,11} +\d+ +(\S{1,256}) +(\S{1,256}) +\d+ +[^\d\s]/;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const DATE = / ([A-Z][a-z]{2}) {1,2}(\d{1,2}) {1,2}(\d{3,5}) $/;
const DATE_BYTES = 16;
/** A day, and the server's unknown time zone on either side. */
const SLACK_SECONDS = 2 * 86_400;
const ERA_SECONDS = 2 ** 32;

export function ownersIn(longName: Buffer): { owner: string; group: string } | undefined {
  const [, owner, group] = OWNERS.exec(longName.toString()) ?? [];
  return owner && group ? { owner, group } : undefined;
}

/**
 * The date of which `sent` is the low 32 bits, which repeat every 136 years. The line only chooses among those
 * dates, and only if its day, month and year all agree with one. It is read from its end, so no name can pose as a date.
 */
export function wholeDate(sent: number, longName: Buffer, name: Buffer): number {
  const end = longName.length - name.length;
  if (end < DATE_BYTES || !longName.subarray(end).equals(name)) return sent;
  const [, month = '', day, year] = DATE.exec(longName.toString('latin1', end - DATE_BYTES, end)) ?? [];
  if (!MONTHS.includes(month)) return sent;
  const printed = Date.UTC(Number(year), MONTHS.indexOf(month), Number(day)) / 1000;
  const nearest = sent + ERA_SECONDS * Math.round((printed - sent) / ERA_SECONDS);
  return Math.abs(nearest - printed) < SLACK_SECONDS ? nearest : sent;
}
