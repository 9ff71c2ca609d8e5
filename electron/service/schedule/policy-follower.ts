import type { PolicyState } from '#shared/policy.ts';
import { listedButRetired } from '../../engine/policy/enforce.ts';
import { policyFor } from '../../engine/policy/policy.ts';
import { followPolicy } from '../../engine/policy/provision.ts';

/** Polled, since tools replace the file, its folder or a link to it, and a watch follows none of those. */
const LOOK_EVERY_MS = 3000;

/** Keeps this user's mirrors in line with the policy, for as long as the service runs. */
export class PolicyFollower {
  private problems: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private closed = false;
  private looking: Promise<void>;

  constructor(
    private readonly home: string,
    private readonly onChange: () => void,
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

  private async look(): Promise<void> {
    const { changed, obstacle } = await followPolicy(this.home);
    this.problems = obstacle ? [obstacle] : [];
    if (this.closed) return;
    if (changed) this.onChange();
    this.timer = setTimeout(() => void (this.looking = this.look()), LOOK_EVERY_MS).unref();
  }
}
