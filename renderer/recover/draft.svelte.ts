import { untrack } from 'svelte';
import type { Answers } from '#shared/api/recover.ts';
import type { SnapshotInfo } from '#shared/reports.ts';
import { useClient } from '../service/client.svelte.ts';
import { Query } from '../ui/query.svelte.ts';
import type { Guide } from './guide.ts';

/** Where to, and as of when, while they are being typed. Make it while a component starts. */
export class Draft {
  target = $state('');
  sshConfig = $state('');
  readonly history: Query<SnapshotInfo[]>;
  readonly held: string | undefined;
  #at = $state('');

  constructor(guide: () => Guide) {
    const { name, status, recovery } = untrack(guide);
    const client = useClient();
    this.history = new Query(() => client.call('listSnapshots', { name }));
    this.held = status.hold?.snapshot;
    this.target = recovery.target || (recovery.story === 'folder' ? '' : status.source);
    this.sshConfig = recovery.sshConfig;
    this.#at = recovery.at;
  }

  get snapshots(): SnapshotInfo[] {
    return this.history.value ?? [];
  }

  /** Always a snapshot by name, so that a sync meanwhile cannot change what is meant. */
  get at(): string {
    const ids = this.snapshots.map(({ id }) => id);
    return [this.#at, this.held].find((id) => id && ids.includes(id)) ?? ids[0] ?? '';
  }

  set at(id: string) {
    this.#at = id;
  }

  get answers(): Pick<Answers, 'target' | 'sshConfig' | 'at'> {
    return { target: this.target.trim(), sshConfig: this.sshConfig.trim(), at: this.at };
  }
}
