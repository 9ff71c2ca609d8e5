import type { CallInput } from '#shared/api.ts';
import type { SettingsOutputs, TypedSettings } from '#shared/api/settings.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../../../engine/context.ts';
import {
  type Configuration,
  configurationOf,
  configure,
  excludedInCopy,
  pruneMirror,
} from '../../../engine/index.ts';
import { checkConfiguration } from '../../../engine/mirror/configuration.ts';
import { SETTINGS } from '../../../engine/mirror/typed-settings.ts';
import { showSettings } from '../../shown-settings.ts';
import { typedPath } from '../../typed-path.ts';

const PATH_KEYS = ['ssh-config', 'drill.scratch'];

function assign(configuration: Configuration, key: string, typed: string): void {
  if (key === 'excludes' || key === 'scratch' || key === 'priority') {
    configuration[key] = typed.split('\n').flatMap((line) => (line.trim() ? line.trimStart() : []));
    return;
  }
  const setting = SETTINGS.get(key);
  if (!setting) throw new LifeboatError('usage', `There is no setting named "${key}".`);
  const text = typed.trim();
  setting.set(
    configuration,
    PATH_KEYS.includes(key) && text ? typedPath(text, 'usage') : text,
    'this setting',
  );
}

/** Tries each change alone, so that every mistake can be shown at its own field. */
function findErrors(before: Configuration, changes: TypedSettings): Record<string, string> {
  const errors = Object.entries(changes).flatMap(([key, typed]): [string, string][] => {
    try {
      const trial = structuredClone(before);
      assign(trial, key, typed);
      checkConfiguration(trial, before.sshConfig);
      return [];
    } catch (error) {
      if (error instanceof LifeboatError) return [[key, error.message]];
      throw error;
    }
  });
  return Object.fromEntries(errors);
}

export const SETTINGS_TASKS = {
  async saveSettings(
    { name, changes }: { name: string; changes: TypedSettings },
    { home }: Context,
  ): Promise<SettingsOutputs['saveSettings']> {
    const errors = findErrors(configurationOf(home, name), changes);
    if (Object.keys(errors).length > 0) return { errors };
    const saved = await configure(home, name, (configuration) => {
      for (const [key, typed] of Object.entries(changes)) assign(configuration, key, typed);
    });
    return { saved: showSettings(saved) };
  },
  sizeExcluded: ({ name }: { name: string }, { home }: Context) => excludedInCopy(home, name),
  pruneNow: ({ name, ...options }: Omit<CallInput<'pruneMirror'>, 'jobId'>, context: Context) =>
    pruneMirror(name, options, context),
};
