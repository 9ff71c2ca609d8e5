// The replacements that the guard has not seen yet. Other files may land ahead of them only while, at their very
// worst, they could not make it object. Each is still judged in full before it lands itself.
import { chunks } from '../collections.ts';
import { provenUnharmed } from '../guard/ends.ts';
import type { Mark } from '../guard/judge.ts';
import { signOf } from '../guard/signs.ts';
import type { Watch } from '../guard/watch.ts';
import type { Meter } from '../meter.ts';
import type { Replacement } from '../plan/plan.ts';
import type { Prospect } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import { hashOf } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import type { ReplacingTask, Task } from './workload.ts';

/** A smaller file is fetched rather than sampled. */
const WORTH_SAMPLING_BYTES = 64 << 10;
const SAMPLED_AT_ONCE = 1024;

type Sign = Mark['sign'];

const isCheap = ({ file }: Task): boolean => file.entry.size < WORTH_SAMPLING_BYTES;

export class Unjudged {
  private readonly tasks: Set<ReplacingTask>;
  private readonly sampled = new Set<Replacement>();
  private readonly unharmed = new Set<Replacement>();

  constructor(
    replacements: ReplacingTask[],
    private readonly prospect: Prospect,
    private readonly watch: Watch,
    private readonly current: BytePath,
    private readonly meter: Meter,
  ) {
    this.tasks = new Set(replacements);
  }

  get isEmpty(): boolean {
    return this.tasks.size === 0;
  }

  get all(): Task[] {
    return [...this.tasks];
  }

  has(task: Task): boolean {
    return this.tasks.has(task as ReplacingTask);
  }

  settle(task: Task): void {
    this.tasks.delete(task as ReplacingTask);
  }

  /** Some of those that must be fetched before anything lands; none once the way is clear. */
  async inTheWay(remote: Remote): Promise<Task[]> {
    const entangled = this.all.filter((task) => task.entangled);
    if (entangled.length > 0) return entangled;
    const suspects = this.suspects();
    const cheap = suspects.filter(isCheap);
    if (cheap.length > 0) return cheap;
    const unsampled = suspects.map(({ pair }) => pair).filter((pair) => !this.sampled.has(pair));
    for (const pairs of chunks(unsampled, SAMPLED_AT_ONCE)) {
      for (const pair of await provenUnharmed(pairs, remote, this.current, this.meter))
        this.unharmed.add(pair);
      for (const pair of pairs) this.sampled.add(pair);
    }
    return this.suspects().sort((a, b) => a.file.entry.size - b.file.entry.size);
  }

  /** Those that could still earn a mark, if together they could reach a limit. */
  private suspects(): ReplacingTask[] {
    const suspects = [...this.tasks].filter((task) => this.fearedOf(task).length > 0);
    const feared = suspects.flatMap((task) => {
      const { path, entry } = task.pair.before;
      return this.fearedOf(task).map((sign) => ({ sign, path, size: entry.size, hash: hashOf(entry) }));
    });
    return suspects.length > 0 && this.watch.couldObject(feared) ? suspects : [];
  }

  private fearedOf({ pair, hash, vacates }: ReplacingTask): Sign[] {
    const { isWatched, library } = this.prospect;
    const { before, after } = pair;
    if (!isWatched(before.path)) return [];
    const listed = isWatched(after.path) ? signOf(pair, after.entry, Date.now(), new Set()) : 'gone';
    const signs = new Set<Sign>(listed ? [listed] : []);
    if (!this.unharmed.has(pair)) {
      signs.add('mangled').add('back-in-time');
      if (vacates) signs.add('gone');
    }
    // Only its hash can show that it is no earlier version come back.
    if (hash === undefined && library.hasSize(after.entry.size)) signs.add('back-in-time');
    return [...signs];
  }
}
