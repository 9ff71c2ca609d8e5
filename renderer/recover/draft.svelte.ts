import { untrack } from 'svelte';
import type { Answers } from '#shared/api/recover.ts';
import type { SnapshotInfo } from '#shared/reports.ts';
import type { ReplacedInfo } from '#shared/restore.ts';
import { useClient } from '../service/client.svelte.ts';
import { Query } from '../ui/query.svelte.ts';
import type { Guide } from './guide.ts';

/** Where to, and as of when, while they are being typed. Make it while a component starts. */
export class Draft {
  target = $state('');
  sshConfig = $state('');
  readonly history: Query<SnapshotInfo[]>;
  readonly #replaced: Query<ReplacedInfo[]>;
  readonly held: string | undefined;
  #at = $state('');

  constructor(guide: () => Guide) {
    const { name, status, recovery } = untrack(guide);
    const client = useClient();
    this.history = new Query(() => client.call('listSnapshots', { name }));
    const isFolder = recovery.story === 'folder';
    this.#replaced = new Query(() => (isFolder ? client.call('listReplaced', { name }) : undefined));
    this.held = status.hold?.snapshot;
    this.target = recovery.target || (recovery.story === 'folder' ? '' : status.source);
    this.sshConfig = recovery.sshConfig;
    this.#at = recovery.at;
  }

  get snapshots(): SnapshotInfo[] {
    return this.history.value ?? [];
  }

  /** What overwrites, applies and undos have saved. It is offered only for a folder. */
  get replaced(): ReplacedInfo[] {
    return (this.#replaced.value ?? []).filter(({ files }) => files > 0);
  }

  get loading(): boolean {
    return this.history.loading || this.#replaced.loading;
  }

  /** Always a snapshot by name, so that a sync meanwhile cannot change what is meant. */
  get at(): string {
    const ids = [...this.snapshots, ...this.replaced].map(({ id }) => id);
    return [this.#at, this.held].find((id) => id && ids.includes(id)) ?? ids[0] ?? '';
  }

  set at(id: string) {
    this.#at = id;
  }

  get answers(): Pick<Answers, 'target' | 'sshConfig' | 'at'> {
    return { target: this.target.trim(), sshConfig: this.sshConfig.trim(), at: this.at };
  }
}
