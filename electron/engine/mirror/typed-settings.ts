// Every setting as it is typed and shown, on the command line and in the window alike.
import { LifeboatError } from '#shared/errors.ts';
import { parseSpan, rowsOf, showSpan, splitRow } from '#shared/timetable.ts';
import { parseBytes, parseDuration, parseRate, parseShare, RATE_EXAMPLE } from '#shared/units.ts';
import type { Configuration } from './configuration.ts';
import type { Rules } from './line-rules.ts';

interface Unit<Value> {
  example: string;
  parse(text: string): Value | undefined;
  show(value: Value): string;
}

export interface Setting {
  show(configuration: Configuration): string;
  /** `key` is what its messages call it. */
  set(configuration: Configuration, text: string, key: string): void;
}

/** In the largest unit that it is a whole number of. */
const inUnits = (units: [string, number][]) => (value: number) => {
  const [suffix, size] = units.find(([, unit]) => value > 0 && value % unit === 0) ?? units.at(-1) ?? ['', 1];
  return `${value / size}${suffix}`;
};

const text: Unit<string> = { example: 'some text', parse: (typed) => typed, show: (value) => value };
const optionalText: Unit<string | undefined> = { ...text, show: (value) => value ?? '' };
/** For a value that makes sense only above zero, and up to `most`. */
const positive = (unit: Unit<number>, most = Number.MAX_SAFE_INTEGER): Unit<number> => ({
  ...unit,
  example: `${unit.example}, above 0${most === 1 ? ' and up to 100%' : ''}`,
  parse(typed) {
    const value = unit.parse(typed);
    return value && value <= most ? value : undefined;
  },
});
const count: Unit<number> = {
  example: '50',
  parse: (typed) =>
    /^(\d+|\d{1,3}(,\d{3})+)$/.test(typed.trim()) ? Number(typed.replaceAll(',', '')) : undefined,
  show: String,
};
const share = positive(
  {
    example: '10%',
    parse: parseShare,
    show: (value) => `${Number((value * 100).toFixed(6))}%`,
  },
  1,
);
const duration: Unit<number> = {
  example: '48h',
  parse: parseDuration,
  show: inUnits([
    ['d', 86_400],
    ['h', 3600],
    ['m', 60],
    ['s', 1],
  ]),
};
const size: Unit<number> = {
  example: '20G',
  // Whoever types a bare 20 does not mean bytes, and as a cap that would drop all history.
  parse: (typed) => (/[a-z]|^0$/i.test(typed.trim()) ? parseBytes(typed) : undefined),
  show: inUnits([
    ['T', 2 ** 40],
    ['TB', 1e12],
    ['G', 2 ** 30],
    ['GB', 1e9],
    ['M', 2 ** 20],
    ['MB', 1e6],
    ['K', 2 ** 10],
    ['kB', 1e3],
    ['B', 1],
  ]),
};
const sizeOr = (word: string): Unit<number | null> => ({
  example: `20G or ${word}`,
  parse: (typed) => (typed.trim().toLowerCase() === word ? null : size.parse(typed)),
  show: (value) => (value === null ? word : size.show(value)),
});
/** To many programs a limit of 0 means none; here it would mean no history. */
const cap: Unit<number | null> = {
  ...sizeOr('none'),
  parse: (typed) => (parseBytes(typed) === 0 ? undefined : sizeOr('none').parse(typed)),
};
const transport: Unit<Configuration['transport']> = {
  example: 'auto, helper or sftp',
  parse: (typed) => (['auto', 'helper', 'sftp'] as const).find((kind) => kind === typed.trim().toLowerCase()),
  show: String,
};

export const interval: Unit<number | null> = {
  example: '1h, 30m or never',
  parse: (typed) => (typed.trim().toLowerCase() === 'never' ? null : positive(duration).parse(typed)),
  show: (value) => (value === null ? 'never' : duration.show(value)),
};
const SWITCH_WORDS = new Map([
  ...['on', 'yes', 'true'].map((word) => [word, true] as const),
  ...['off', 'no', 'false'].map((word) => [word, false] as const),
]);
const onOrOff: Unit<boolean> = {
  example: 'on or off',
  parse: (typed) => SWITCH_WORDS.get(typed.trim().toLowerCase()),
  show: (value) => (value ? 'on' : 'off'),
};

const isNone = (typed: string): boolean => ['none', 'off', ''].includes(typed.trim().toLowerCase());
const rate: Unit<number | null> = {
  example: `${RATE_EXAMPLE}, or none`,
  parse: (typed) => (isNone(typed) ? null : parseRate(typed)),
  show: (value) => (value === null ? 'none' : size.show(value)),
};
const timetable = <Row>(row: Unit<Row>): Unit<Row[]> => ({
  example: `${row.example}, or none`,
  parse(typed) {
    const rows = isNone(typed) ? [] : rowsOf(typed).map(row.parse);
    return rows.every((parsed) => parsed !== undefined) ? rows : undefined;
  },
  show: (rows) => rows.map(row.show).join('; ') || 'none',
});
const quietHours = timetable({ example: '"mon-fri 09:00-18:00; sun"', parse: parseSpan, show: showSpan });
const timedLimits = timetable<Rules['timedLimits'][number]>({
  example: '"mon-fri 09:00-18:00 200K; 23:00-07:00 none", with rates of at least 1K',
  parse(typed) {
    const row = splitRow(typed);
    const limit = row?.rest ? rate.parse(row.rest) : undefined;
    return row && limit !== undefined ? { ...row.span, limit } : undefined;
  },
  show: (row) => `${showSpan(row)} ${rate.show(row.limit)}`,
});
const budget: Unit<number | null> = { ...cap, parse: (typed) => (isNone(typed) ? null : cap.parse(typed)) };
const dayOfMonth: Unit<number> = { ...positive(count, 31), example: '15, from 1 to 31' };

function within<Part>(partOf: (configuration: Configuration) => Part) {
  return <Field extends keyof Part>(field: Field, unit: Unit<Part[Field]>): Setting => ({
    show: (configuration) => unit.show(partOf(configuration)[field]),
    set(configuration, typed, key) {
      const value = unit.parse(typed);
      if (value === undefined)
        throw new LifeboatError(
          'usage',
          `"${typed}" is not a value for ${key}; write it like ${unit.example}.`,
        );
      partOf(configuration)[field] = value;
    },
  });
}

const top = within((configuration) => configuration);
const guard = within((configuration) => configuration.guard);
const retention = within((configuration) => configuration.retention);
const drill = within((configuration) => configuration.drill);
const line = within((configuration) => configuration.line);

export const SETTINGS = new Map<string, Setting>([
  ['source', top('source', text)],
  ['transport', top('transport', transport)],
  ['ssh-config', top('sshConfig', optionalText)],
  ['before-sync', top('beforeSync', optionalText)],
  ['after-sync', top('afterSync', optionalText)],
  ['every', top('everySeconds', interval)],
  ['live-watch', top('liveWatch', onOrOff)],
  ['limit', line('limit', rate)],
  ['limit-times', line('timedLimits', timedLimits)],
  ['back-off', line('backOff', onOrOff)],
  ['quiet-hours', line('quietHours', quietHours)],
  ['budget', line('budgetBytes', budget)],
  ['budget-day', line('budgetDay', dayOfMonth)],
  ['webhook', top('webhook', optionalText)],
  ['heartbeat', top('heartbeat', optionalText)],
  ['stale-after', top('staleAfterSeconds', positive(duration))],
  ['drill.every', drill('everySeconds', interval)],
  ['drill.command', drill('command', optionalText)],
  ['drill.timeout', drill('timeoutSeconds', positive(duration))],
  ['drill.scratch', drill('scratch', optionalText)],
  ['guard.gone-share', guard('goneShare', share)],
  ['guard.gone-files', guard('goneFiles', positive(count))],
  ['guard.most-gone-share', guard('mostGoneShare', share)],
  ['guard.most-gone-files', guard('mostGoneFiles', positive(count))],
  ['guard.gone-bytes-share', guard('goneBytesShare', share)],
  ['guard.gone-bytes', guard('goneBytes', positive(size))],
  ['guard.mangled-share', guard('mangledShare', share)],
  ['guard.mangled-files', guard('mangledFiles', positive(count))],
  ['guard.silent-files', guard('silentFiles', positive(count))],
  ['guard.back-in-time-files', guard('backInTimeFiles', positive(count))],
  ['keep.all-hours', retention('allHours', count)],
  ['keep.daily-days', retention('dailyDays', count)],
  ['keep.weekly-weeks', retention('weeklyWeeks', count)],
  ['keep.free-space', retention('freeBytes', sizeOr('auto'))],
  ['keep.max-size', retention('maxBytes', cap)],
]);
