const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 7 * 86_400 };

/** `90s`, `30m`, `48h`, `2d` or `1w`, or the unit spelled out, as seconds. */
export function parseDuration(text: string): number | undefined {
  const units =
    /^(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)$/i;
  const [, amount, unit = ''] = units.exec(text.trim()) ?? [];
  // A capital M is as often a month as a minute.
  return amount === undefined || unit === 'M'
    ? undefined
    : Number(amount) * (SECONDS[unit.charAt(0).toLowerCase()] ?? 0);
}

/** `500K` and `2GiB` count in 1024s, as rsync does; `2GB` counts in 1000s, as Lifeboat prints sizes. */
export function parseBytes(text: string): number | undefined {
  const [, amount, prefix = '', suffix = ''] =
    /^(\d+(?:\.\d+)?) *([kmgt]?)((?<=[kmgt])ib|b)?$/i.exec(text.trim()) ?? [];
  const power = prefix === '' ? 0 : 'kmgt'.indexOf(prefix.toLowerCase()) + 1;
  return amount === undefined
    ? undefined
    : Math.round(Number(amount) * (suffix.length === 1 ? 1000 : 1024) ** power);
}

/** `10%` as 0.1. */
export function parseShare(text: string): number | undefined {
  const [, amount] = /^(\d+(?:\.\d+)?) *%$/.exec(text.trim()) ?? [];
  return amount === undefined ? undefined : Number(amount) / 100;
}

/** Under this, SSH's own upkeep would crowd out the work. It also catches a bare `500` that means `500K`. */
export const SLOWEST_RATE = 1000;
export const RATE_EXAMPLE = '500K or 2M (bytes a second, at least 1K)';

/** Bytes a second: `500K`, `2MB/s`, or a line's speed as it is sold, `8Mbit` or `8Mbps`. */
export function parseRate(text: string): number | undefined {
  const [, bits] = /^(.*[kmg]) *(?:bits?(?:\/s)?|bps)$/i.exec(text.trim()) ?? [];
  const isBits = bits !== undefined && !text.trim().endsWith('Bps');
  const amount = parseBytes(bits === undefined ? text.trim().replace(/\/s$/i, '') : `${bits}B`) ?? 0;
  const rate = Math.round(isBits ? amount / 8 : amount);
  return rate >= SLOWEST_RATE && rate <= Number.MAX_SAFE_INTEGER ? rate : undefined;
}
