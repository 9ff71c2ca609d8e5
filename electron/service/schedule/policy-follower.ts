import { unlessFaulty } from '#shared/errors.ts';
import type { PolicyState } from '#shared/policy.ts';
import { changedSinceReport } from '../../engine/fleet/last-report.ts';
import { listedButRetired } from '../../engine/policy/enforce.ts';
import { policyFor } from '../../engine/policy/policy.ts';
import { followPolicy } from '../../engine/provision/provision.ts';

/** Polled, since tools replace the file, its folder or a link to it, and a watch follows none of those. */
const LOOK_EVERY_MS = 3000;

/** Keeps this user's mirrors in line with the policy, and the fleet told of pauses, for as long as the service runs. */
export class PolicyFollower {
  private problems: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private untold = '';
  private closed = false;
  private looking: Promise<void>;

  constructor(
    private readonly home: string,
    private readonly onChange: () => void,
    private readonly report: () => Promise<unknown>,
  ) {
    this.looking = this.look();
  }

  state(): PolicyState | null {
    const policy = policyFor(this.home);
    const { file, scope, machine, fleet = null, paused, problem } = policy;
    if (file === undefined) return null;
    const { allowOtherMirrors, allowUpdates, requireEncryption } = policy;
    const problems = [...(problem ? [problem] : []), ...this.problems];
    return {
      file,
      scope,
      machine,
      fleet,
      paused,
      allowOtherMirrors,
      allowUpdates,
      requireEncryption,
      retired: listedButRetired(this.home),
      problems,
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.looking;
  }

  /** In an incident, this is how an administrator sees which machines have stopped. Each change gets one try. */
  private tellFleet(): void {
    const untold = unlessFaulty(() => changedSinceReport(this.home))?.join() ?? '';
    if (untold && untold !== this.untold) this.report().then(this.onChange, () => undefined);
    this.untold = untold;
  }

  private async look(): Promise<void> {
    const { changed, obstacle } = await followPolicy(this.home);
    this.problems = obstacle ? [obstacle] : [];
    if (this.closed) return;
    if (changed) this.onChange();
    this.tellFleet();
    this.timer = setTimeout(() => void (this.looking = this.look()), LOOK_EVERY_MS).unref();
  }
}
