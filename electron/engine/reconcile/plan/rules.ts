// The table of verdicts, under one rule: no verdict overwrites a person's work unasked. Pure.
import { type Rule, RULES } from '#shared/reconcile.ts';

/** `alike`: the same size and date, with no hash to prove more. */
export type Match = 'same' | 'alike' | 'other';

/** Ways in which the server's file holds nothing that the mirror lacks. Each is proved by hash. */
export type Spoilage = 'emptied' | 'zero-filled' | 'cut-off' | 'older-version';

/** What keeps the two sides from being compared at all. */
export type Obstacle = 'clash' | 'beneath-clash' | 'special-file' | 'changing';

export interface Facts {
  obstacle: Obstacle | undefined;
  inMirror: boolean;
  onServer: boolean;
  /** The mirror holds no copy with the recorded hash. */
  isMirrorDamaged: boolean;
  /** Set if the mirror's is empty or all zeros: where a version that is neither can be found. */
  fullerThanMirror: 'history' | 'server' | undefined;
  spoilage: Spoilage | undefined;
  /** Undefined with no base, and where the base cannot tell. */
  base: { hasIt: boolean; server: Match; mirror: Match } | undefined;
  standsAtNewPath: boolean;
  /** Of a path that the mirror lacks: an earlier snapshot had it. */
  wasDeleted: boolean;
  /** The server's content is that of an earlier snapshot at this path. */
  isInHistory: boolean;
  /** The server's date, read in the way that leads to review wherever it is in doubt. */
  mayBeAfterSnapshot: boolean;
  isBeforeMirror: boolean;
  disposable: 'scratch' | 'litter' | undefined;
}

/** `ignore`: gone from the server, and not worth anyone's time. */
export type Ruling = Rule | 'ignore';

function ofSpoilt({ base, mayBeAfterSnapshot }: Facts, spoilage: Spoilage): Rule {
  // A base without hashes cannot vouch for a file, so the date must do that too.
  const isUntouched = base?.server === 'same' || (base?.server !== 'other' && !mayBeAfterSnapshot);
  return isUntouched ? spoilage : `${spoilage}-later`;
}

function ofUnmirrored({ wasDeleted, isInHistory, base, disposable }: Facts): Rule {
  if (!wasDeleted || disposable) return 'new';
  // Apart, so that removing all that was revived takes nobody's later work with it.
  return isInHistory || base?.server === 'same' ? 'revived' : 'revived-changed';
}

function byTable(facts: Facts): Rule {
  const { base, spoilage, isBeforeMirror } = facts;
  if (!facts.onServer) return facts.standsAtNewPath ? 'moved' : base?.hasIt ? 'deleted' : 'missing';
  if (spoilage) return ofSpoilt(facts, spoilage);
  if (!facts.inMirror) return ofUnmirrored(facts);
  if (!base) return 'differs';
  if (base.mirror === 'same') return 'edited';
  if (base.server === 'same') return isBeforeMirror ? 'stale' : 'newer-in-base';
  if (base.mirror === 'alike' && base.server !== 'alike') return 'probably-edited';
  return base.server === 'alike' && isBeforeMirror ? 'probably-stale' : 'conflict';
}

function withFlaws(facts: Facts): Rule {
  if (facts.isMirrorDamaged) return 'mirror-damaged';
  const rule = byTable(facts);
  // A file that never held anything, and that someone has filled in since the base, was not blanked.
  const isFilledIn = rule === 'edited' && facts.fullerThanMirror === 'server';
  return facts.fullerThanMirror && !isFilledIn ? 'mirror-blanked' : rule;
}

/** For a path at which the server does not have the mirror's content. */
export function judge(facts: Facts): Ruling {
  if (facts.obstacle) return facts.obstacle;
  const rule = withFlaws(facts);
  // History keeps no scratch, so a scratch version that is gone is no damage.
  const isTrivial =
    facts.disposable === 'litter'
      ? RULES[rule].verdict === 'review'
      : facts.disposable === 'scratch' && rule === 'mirror-damaged';
  if (!isTrivial) return rule;
  return facts.onServer ? 'disposable' : 'ignore';
}
