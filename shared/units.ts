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
