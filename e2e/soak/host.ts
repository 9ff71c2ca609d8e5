// Where a soak's jobs run, apart from those that are killed.
import * as engine from '../../electron/engine/index.ts';
import type { PruneReport, SnapshotInfo } from '../../shared/reports.ts';
import type { MirrorStatus } from '../../shared/status.ts';
import type { Lifeboat } from '../rig/lifeboat.ts';

/** An outcome, `killed`, or the code of a failure. */
export interface Ended {
  ending: string;
  message?: string | undefined;
}

export interface Host {
  status(name: string): Promise<MirrorStatus>;
  snapshots(name: string): Promise<SnapshotInfo[]>;
  sync(name: string, accept: boolean, signal?: AbortSignal): Promise<Ended>;
  verify(name: string, options: object): Promise<unknown>;
  prune(name: string): Promise<PruneReport>;
  pin(name: string, snapshot: string): Promise<unknown>;
  stop(): Promise<unknown>;
}

/** Several times quicker than the service, which starts a thread for each job. */
export async function inThisProcess({ options }: Lifeboat): Promise<Host> {
  const home = options.env.LIFEBOAT_HOME;
  return {
    status: async (name) => engine.mirrorStatus(home, name),
    snapshots: (name) => engine.listSnapshots(home, name),
    sync: (name, accept, signal) =>
      engine.syncMirror(name, { accept }, { home, signal }).then(
        ({ outcome }) => ({ ending: outcome }),
        ({ code, stack }) => ({ ending: code ?? 'internal', message: code ? stack.split('\n')[0] : stack }),
      ),
    verify: (name, wanted) => engine.verifyMirror(name, wanted, { home }),
    prune: (name) => engine.pruneMirror(name, {}, { home }),
    pin: (name, snapshot) => engine.setPinned(home, name, snapshot, true),
    stop: async () => undefined,
  };
}
