// Turns the evidence about one path into the facts that the rules ask for. Pure.
import { isLitter } from '../../store/litter.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { EXAMPLES } from '../../store/state.ts';
import { type Entry, isFile, NANOSECONDS, wholeSeconds } from '../../tree/entry.ts';
import { type BytePath, display, isUnder } from '../../tree/names.ts';
import type { Patterns } from '../../tree/patterns.ts';
import { type Case, contentOf, isInHistory, sameContent, sameSize } from './case.ts';
import type { Facts, Match, Spoilage } from './rules.ts';
import type { IsBlank } from './zeros.ts';

export interface Setting {
  snapshot: Pick<Snapshot, 'takenAt' | 'partial' | 'unread'>;
  /** What was excluded when the snapshot was taken. It left the mirror, and nobody deleted it. */
  unmirrored: Patterns;
  scratch: Patterns;
  hasWholeSeconds: boolean;
  isBlank: IsBlank;
}

const sameSecond = (a: Entry, b: Entry | undefined): boolean =>
  b !== undefined && wholeSeconds(a.mtime) === wholeSeconds(b.mtime);

function matchOf(base: Entry | undefined, other: Entry | undefined): Match {
  if (sameContent(base, other)) return 'same';
  return base && contentOf(base) === undefined && sameSize(base, other) && sameSecond(base, other)
    ? 'alike'
    : 'other';
}

function spoilageOf(item: Case, isBlank: IsBlank): Spoilage | undefined {
  const { mirror, server, copy } = item;
  if (!mirror || !server) return undefined;
  if (isFile(server) && isBlank(server.entry)) return server.entry.size === 0 ? 'emptied' : 'zero-filled';
  if (isInHistory(item)) return 'older-version';
  return copy?.start !== undefined && copy.start === contentOf(server.entry) ? 'cut-off' : undefined;
}

function fullerThanMirror({ copy, past, server }: Case, isBlank: IsBlank): Facts['fullerThanMirror'] {
  if (!copy?.isBlank) return undefined;
  if (past.some((version) => version.kind === 'file' && !isBlank(version))) return 'history';
  return server && !isBlank(server.entry) ? 'server' : undefined;
}

export function factFinder(setting: Setting): (item: Case) => Facts {
  const { snapshot, isBlank } = setting;
  const takenAt = BigInt(Date.parse(snapshot.takenAt)) * 1_000_000n;
  const unread = new Set(snapshot.unread);
  const mayBeBehind = (path: BytePath): boolean =>
    snapshot.partial || unread.size >= EXAMPLES || isUnder(path, (above) => unread.has(display(above)));

  function datesOf({ path, mirror, server }: Case): Pick<Facts, 'mayBeAfterSnapshot' | 'isBeforeMirror'> {
    if (!mirror || !server) return { mayBeAfterSnapshot: true, isBeforeMirror: false };
    const own = mirror.entry.mtime;
    // A whole second stands for its last instant, unless it is the mirror's own date, kept by the backup.
    const rounded = sameSecond(server.entry, mirror.entry) ? own : server.entry.mtime + NANOSECONDS - 1n;
    const dated = setting.hasWholeSeconds ? rounded : server.entry.mtime;
    // Where the snapshot may not have caught up with the server, it vouches for nothing after the file's own date.
    const mayBeAfterSnapshot = dated > takenAt || (dated > own && mayBeBehind(path));
    return { mayBeAfterSnapshot, isBeforeMirror: dated < own };
  }

  return (item) => {
    const { path, mirror, server, base } = item;
    return {
      obstacle: item.obstacle,
      inMirror: mirror !== undefined,
      onServer: server !== undefined,
      isMirrorDamaged: isFile(mirror) && !item.copy,
      fullerThanMirror: fullerThanMirror(item, isBlank),
      spoilage: spoilageOf(item, isBlank),
      base:
        base === 'unknown'
          ? undefined
          : {
              hasIt: base !== undefined && base.entry.kind !== 'folder',
              server: matchOf(base?.entry, server?.entry),
              mirror: matchOf(base?.entry, mirror?.entry),
            },
      standsAtNewPath: item.related !== undefined,
      wasDeleted: !mirror && item.past.length > 0 && !setting.unmirrored.covers(path),
      isInHistory: isInHistory(item),
      ...datesOf(item),
      disposable: isLitter(path) ? 'litter' : setting.scratch.covers(path) ? 'scratch' : undefined,
    };
  };
}
