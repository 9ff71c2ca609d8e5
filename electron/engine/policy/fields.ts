// Everything of a mirror's that a policy can set or lock, as text.
import type { Configuration } from '../mirror/configuration.ts';
import { unattendedSchema } from '../mirror/registry.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { type Setting, SETTINGS } from '../mirror/typed-settings.ts';

const patterns = (field: 'excludes' | 'scratch' | 'priority'): Setting => ({
  show: (configuration) => configuration[field].join('\n'),
  set: (configuration, text) => void (configuration[field] = text === '' ? [] : text.split('\n')),
});

export const FIELDS = new Map<string, Setting>([
  ...SETTINGS,
  ['exclude', patterns('excludes')],
  ['scratch', patterns('scratch')],
  ['priority', patterns('priority')],
]);

export const isAlertAddress = (key: string): boolean => key === 'webhook' || key === 'heartbeat';

export const valueOf = (configuration: Configuration, key: string): string =>
  FIELDS.get(key)?.show(configuration) ?? '';

export function setValue(configuration: Configuration, key: string, text: string, called = key): void {
  FIELDS.get(key)?.set(configuration, text, called);
}

export const defaultConfiguration = (source: string): Configuration => ({
  ...settingsSchema.parse({ source }),
  ...unattendedSchema.parse({}),
});
