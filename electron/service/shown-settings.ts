import type { TypedSettings } from '#shared/api/settings.ts';
import type { Configuration } from '../engine/mirror/configuration.ts';
import { SETTINGS } from '../engine/mirror/typed-settings.ts';

export function showSettings(configuration: Configuration): TypedSettings {
  return {
    ...Object.fromEntries([...SETTINGS].map(([key, setting]) => [key, setting.show(configuration)])),
    excludes: configuration.excludes.join('\n'),
    scratch: configuration.scratch.join('\n'),
    priority: configuration.priority.join('\n'),
  };
}
