// Prometheus's text format, for gauges.
import { printable } from '#shared/format.ts';

export type Labels = Record<string, string>;

/** A value that is not known has no sample: a zero would read as an age, or as 1970. */
export type Sample = [labels: Labels, value: number | boolean | null | undefined];

/** The format has only three escapes, so control characters are spelled out before it sees them. */
const escaped = (text: string): string => printable(Buffer.from(text).toString()).replace(/[\\"]/g, '\\$&');

export function gauge(name: string, help: string, samples: Sample[]): string[] {
  // Two names can be spelled out alike, and one repeated series makes a collector drop the whole file.
  const series = new Map<string, number>();
  for (const [labels, value] of samples) {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
    if (value !== null && value !== undefined)
      series.set(pairs.length > 0 ? `{${pairs.join()}}` : '', Number(value));
  }
  if (series.size === 0) return [];
  const lines = [...series].map(([labels, value]) => `${name}${labels} ${value}`);
  return [`# HELP ${name} ${help}`, `# TYPE ${name} gauge`, ...lines];
}

export const timestamp = (iso: string | null | undefined): number | null =>
  iso ? Date.parse(iso) / 1000 : null;
