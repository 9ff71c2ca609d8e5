import { expect, test } from 'vitest';
import { unattendedSchema } from './registry.ts';
import { settingsSchema } from './settings.ts';
import { SETTINGS } from './typed-settings.ts';

const defaults = () => ({
  ...settingsSchema.parse({ source: 'studio:/film' }),
  ...unattendedSchema.parse({}),
});

function shownAfter(key: string, typed: string) {
  const configuration = defaults();
  SETTINGS.get(key).set(configuration, typed, key);
  return SETTINGS.get(key).show(configuration);
}

test('every setting takes back what it shows', () => {
  for (const [key, setting] of SETTINGS) {
    const shown = setting.show(defaults());
    expect(shownAfter(key, shown), key).toBe(shown);
  }
});

test.each([
  ['keep.max-size', '1.5 GiB', '1536M'],
  ['keep.max-size', '20gb', '20GB'],
  ['keep.max-size', '1001B', '1001B'],
  ['keep.max-size', 'None', 'none'],
  ['keep.free-space', '0', '0B'],
  ['guard.gone-files', '1,000', '1000'],
  ['stale-after', '1 week', '7d'],
  ['every', '90 minutes', '90m'],
  ['every', 'Never', 'never'],
  ['live-watch', 'yes', 'on'],
  ['transport', 'SFTP', 'sftp'],
  ['limit', '1.5 MiB/s', '1536K'],
  ['limit', '8 Mbit/s', '1MB'],
  ['limit', '800kbps', '100kB'],
  ['limit', '2MBps', '2MB'],
  ['limit', 'None', 'none'],
  ['limit-times', 'Weekdays 9am – 5:30pm 200 K;\n22-24 none;', 'mon-fri 09:00-17:30 200K; 22:00-00:00 none'],
  ['limit-times', 'sat 20000', 'sat 20kB'],
  ['quiet-hours', 'Friday to Monday', 'mon,fri-sun'],
  ['quiet-hours', 'tue, thurs 12am-12pm', 'tue,thu 00:00-12:00'],
  ['quiet-hours', '', 'none'],
  ['budget', '50gb', '50GB'],
])('%s=%s is saved as %s', (key, typed, shown) => {
  expect(shownAfter(key, typed)).toBe(shown);
});

test.each(['20', '0', '0G'])('a cap of "%s", which would drop all history, is refused by name', (typed) => {
  expect(() => shownAfter('keep.max-size', typed)).toThrow(/keep.max-size; write it like 20G or none/);
});

test.each([
  ['guard.gone-share', '150%'],
  ['guard.gone-files', '0'],
  ['stale-after', '0s'],
  ['every', '0h'],
  ['live-watch', 'maybe'],
  ['limit', '0'],
  ['limit', '500'],
  ['limit', '-1M'],
  ['limit-times', 'mon-fri 9-18'],
  ['limit-times', '200K'],
  ['quiet-hours', '9-25'],
  ['quiet-hours', '09:60-11:00'],
  ['quiet-hours', 'someday 9-10'],
  ['quiet-hours', 'mon 9'],
  ['budget', '50'],
  ['budget-day', '32'],
])('%s=%s is out of range, and refused by name', (key, typed) => {
  expect(() => shownAfter(key, typed)).toThrow(`is not a value for ${key}`);
});
