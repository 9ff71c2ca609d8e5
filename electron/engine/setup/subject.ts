import { hasCode } from '#shared/errors.ts';
import { typedPath } from '../disk/files.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { registrationOf } from '../mirror/registry.ts';
import type { Route } from '../reach/reach.ts';
import type { Transport } from '../remote/open.ts';
import { parseSource } from '../ssh/source.ts';
import { parseServer, sourceOf } from './address.ts';

type Way = { sshConfig?: string | undefined; transport?: Transport | undefined };

/** A mirror, or before there is one, a source or a bare server. */
export type Wanted = { name: string } | (Way & { source: string }) | (Way & { server: string });

export interface Subject extends Route {
  /** Absent before there is a mirror, and while its folder cannot be read. */
  mirror?: Mirror;
  /** Why its folder cannot be read. Its server can still be reached. */
  away?: Error;
  excludes: string[];
}

function mirrorSubject(home: string, name: string): Subject {
  const registration = registrationOf(home, name);
  try {
    const mirror = loadMirror(home, name);
    return { name, registration, settings: mirror.settings, excludes: mirror.settings.excludes, mirror };
  } catch (away) {
    if (!hasCode(away, 'unavailable', 'newer-format', 'disk-error')) throw away;
    const settings = { source: registration.source, transport: 'auto' } as const;
    return { name, registration, settings, excludes: [], away };
  }
}

export function subjectOf(home: string, wanted: Wanted): Subject {
  if ('name' in wanted) return mirrorSubject(home, wanted.name);
  const { sshConfig, transport = 'auto' } = wanted;
  const source = 'source' in wanted ? wanted.source : sourceOf(parseServer(wanted.server), '~');
  parseSource(source);
  return {
    settings: { source, transport },
    registration: { sshConfig: sshConfig && typedPath(sshConfig) },
    // Nobody chose the account's home as a source, so its hidden files, such as keys, are no sample to read.
    excludes: 'server' in wanted ? ['.*'] : [],
  };
}
