// A [[mirror]] table with the policy's defaults, checked by the rules of `lifeboat set`.
import { checkConfiguration } from '../mirror/configuration.ts';
import { checkName } from '../mirror/registry.ts';
import { parseSource } from '../ssh/source.ts';
import { type Faults, refuse } from './faults.ts';
import { defaultConfiguration, FIELDS, isAlertAddress, setValue, valueOf } from './fields.ts';
import type { KeyPath } from './lines.ts';
import type { DeclaredMirror } from './model.ts';
import { localPath, plainText, withNames, withOnlyNames } from './paths.ts';
import { type PolicyTable, type SettingsTable, toFileKey } from './schema.ts';

type Values = DeclaredMirror['values'];

export interface Reading {
  file: string;
  machine: string;
  faults: Faults;
}

const ANY_SOURCE = 'host:path';

function asTyped(key: string, value: unknown, { file, machine }: Reading): string {
  const text = [value]
    .flat()
    .map((part) => plainText(String(part)))
    .join(key === 'limit-times' || key === 'quiet-hours' ? '; ' : '\n');
  if (text === '') return text;
  if (key === 'ssh-config') return localPath(text, machine, file);
  if (key === 'drill.scratch') return localPath(text, machine);
  return isAlertAddress(key) ? withNames(text, machine, encodeURIComponent) : text;
}

/** As it would be shown once saved, so that `60m` and `1h` are no difference. */
function normalised(key: string, text: string): string {
  const configuration = defaultConfiguration(ANY_SOURCE);
  setValue(configuration, key, text, toFileKey(key));
  if (isAlertAddress(key) && text !== '' && !/^https?:\/\//i.test(text.trim()))
    refuse('It must start with http:// or https://.');
  const { settings, unattended } = checkConfiguration(configuration, configuration.sshConfig);
  return valueOf({ ...configuration, ...settings, ...unattended }, key);
}

export function valuesIn(table: SettingsTable, path: KeyPath, reading: Reading): Values {
  const values: Values = {};
  for (const key of FIELDS.keys()) {
    const parts = toFileKey(key).split('.');
    const value = parts.reduce<unknown>((outer, part) => (outer as Values | undefined)?.[part], table);
    if (key === 'source' || value === undefined) continue;
    reading.faults.at(
      [...path, ...parts],
      () => (values[key] = normalised(key, asTyped(key, value, reading))),
    );
  }
  return values;
}

function lockedKeys(names: string[]): string[] {
  const covers = (name: string, key: string): boolean => name === 'all' || `${key}.`.startsWith(`${name}.`);
  return [...FIELDS.keys()].filter(
    (key) => key === 'source' || names.some((name) => covers(name, toFileKey(key))),
  );
}

export function readSource(typed: string, machine: string): string {
  const source = withOnlyNames(typed, machine);
  parseSource(source);
  return source;
}

export function declaredMirror(
  table: NonNullable<PolicyTable['mirror']>[number],
  path: KeyPath,
  defaults: Pick<DeclaredMirror, 'values' | 'locked'>,
  reading: Reading,
): DeclaredMirror {
  const { faults, machine } = reading;
  const { name } = table;
  faults.at([...path, 'name'], () => checkName(name));
  const source = faults.at([...path, 'source'], () => readSource(table.source, machine)) ?? '';
  const folder = faults.at([...path, 'folder'], () => localPath(table.folder, machine)) ?? '';
  const locked = lockedKeys([...defaults.locked, ...(table.locked ?? [])]);
  // A lock with no value holds Lifeboat's default, and not whatever the user had chosen before it.
  const untouched = defaultConfiguration(source);
  const held = Object.fromEntries(locked.map((key) => [key, valueOf(untouched, key)]));
  const values = { ...held, ...defaults.values, ...valuesIn(table, path, reading) };
  return { name, source, folder, values, locked };
}
