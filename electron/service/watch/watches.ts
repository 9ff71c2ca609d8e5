import { LifeboatError } from '#shared/errors.ts';
import type { WatchState } from '#shared/unattended.ts';
import { lineStatus } from '../../engine/line/status.ts';
import { loadMirror, type Mirror } from '../../engine/mirror/mirror.ts';
import { mirrorNames } from '../../engine/mirror/registry.ts';
import { isPaused } from '../../engine/policy/enforce.ts';
import { readState } from '../../engine/store/state.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import { CopyWatch } from './copy-watch.ts';
import { LiveWatch } from './live-watch.ts';

/** The command line changes mirrors without a word to the service, so they are read again this often. */
const TICK_MS = 2000;
/** For all mirrors together: a quarter of the smallest limit that Linux gives an account. */
const WATCH_BUDGET = 2048;

export interface WatchHost {
  isSyncing(name: string): boolean;
  requestSync(name: string): void;
  onChange(): void;
}

interface Watched {
  /** Which mirror this is, and where. */
  key: string;
  copy: CopyWatch;
  live?: LiveWatch | undefined;
}

/** What one mirror may use. Windows cannot remove a watched folder's parent, so there only the top is watched. */
function shareOf(mirrors: number): number {
  return process.platform === 'win32' ? 1 : Math.floor(WATCH_BUDGET / mirrors);
}

/** Watches every mirror that is within reach: its `current/` always, and its server if live watch is on. */
export class Watches {
  private readonly watched = new Map<string, Watched>();
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();
  private announced = '{}';

  constructor(
    private readonly home: string,
    private readonly host: WatchHost,
  ) {}

  states(): Record<string, WatchState> {
    return Object.fromEntries(
      [...this.watched].map(([name, { copy, live }]) => [
        name,
        { live: null, alarm: null, ...live?.state(), ...copy.state() },
      ]),
    );
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([...this.watched.keys()].map((name) => this.drop(name)));
  }

  private tick(): void {
    const names = this.unlessAway(() => mirrorNames(this.home)) ?? [];
    for (const name of new Set([...this.watched.keys(), ...names])) {
      const present =
        names.includes(name) &&
        this.unlessAway(() => this.update(loadMirror(this.home, name), shareOf(names.length)));
      if (!present) void this.drop(name);
    }
    this.announce();
  }

  /** A mirror that cannot be read is simply not watched. Its status says why. */
  private unlessAway<Value>(read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof LifeboatError) return undefined;
      throw error;
    }
  }

  private update(mirror: Mirror, share: number): Watched {
    const { name, layout, registration } = mirror;
    const { home, host } = this;
    const onChange = (): void => this.announce();
    const key = `${registration.id} ${registration.folder}`;
    if (this.watched.get(name)?.key !== key) void this.drop(name);
    const watched = this.watched.get(name) ?? {
      key,
      copy: new CopyWatch(
        layout,
        (folders, signal) => runInWorker('findEdits', { name, folders }, { home, signal }),
        onChange,
      ),
    };
    this.watched.set(name, watched);

    const state = readState(layout);
    watched.copy.update(state, share);
    if (registration.liveWatch && !isPaused(mirror) && !lineStatus(home, registration).waiting) {
      watched.live ??= new LiveWatch(mirror, state, {
        home,
        isSyncing: () => host.isSyncing(name),
        requestSync: () => host.requestSync(name),
        onChange,
      });
      watched.live.update(mirror, state);
    } else {
      watched.live?.close();
      watched.live = undefined;
    }
    return watched;
  }

  private async drop(name: string): Promise<void> {
    const watched = this.watched.get(name);
    this.watched.delete(name);
    watched?.live?.close();
    await watched?.copy.close();
  }

  private announce(): void {
    const states = JSON.stringify(this.states());
    if (states === this.announced) return;
    this.announced = states;
    this.host.onChange();
  }
}
