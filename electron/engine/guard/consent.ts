// `--accept` takes the server as the sync first finds it. A server that restarts while the link is down may come back
// without a disk, and nobody has agreed to that.
import type { Plan } from '../plan/plan.ts';
import type { BytePath } from '../tree/names.ts';
import { successionsOf } from './signs.ts';

const GONE = '';

/** What is to become of each file that does not stay as it is. */
function* fatesIn(plan: Plan): Generator<[BytePath, string]> {
  for (const { path } of plan.gone) yield [path, GONE];
  for (const { before, after } of plan.replacements.flatMap(successionsOf))
    yield [before.path, `${after.entry.size} ${after.entry.mtime} ${after.path}`];
}

export class Consent {
  private accepted: Map<BytePath, string> | undefined;

  /** The files of the copy that fare otherwise than in the first plan that was shown here. */
  unforeseenIn(plan: Plan): Set<BytePath> {
    const paths = new Set<BytePath>();
    if (!this.accepted) {
      this.accepted = new Map(fatesIn(plan));
      return paths;
    }
    for (const [path, fate] of fatesIn(plan)) {
      const accepted = this.accepted.get(path);
      if (accepted !== GONE && accepted !== fate) paths.add(path);
    }
    return paths;
  }
}
