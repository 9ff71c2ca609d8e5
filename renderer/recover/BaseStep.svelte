<script lang="ts">
  import { untrack } from 'svelte';
  import { plural } from '#shared/format.ts';
  import type { BaseInfo } from '#shared/reconcile.ts';
  import { changeWords } from '#shared/run-wording.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Disclosure from '../ui/Disclosure.svelte';
  import Field from '../ui/Field.svelte';
  import Options from '../ui/Options.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import TextField from '../ui/TextField.svelte';
  import { moment } from '../ui/time.ts';
  import AsOfField from './AsOfField.svelte';
  import { type BaseKind, baseOptions, kindOfBase } from './bases.ts';
  import { Draft } from './draft.svelte.ts';
  import type { Guide } from './guide.ts';
  import ServerFields from './ServerFields.svelte';
  import SnapshotField from './SnapshotField.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const client = useClient();
  const { name, recovery: earlier } = untrack(() => guide);
  const draft = new Draft(() => guide);
  const listed = new Query(() => client.call('listBases', { name }));
  const bases = $derived(listed.value ?? []);
  const suggested = $derived(bases.find((base) => base.suggested));
  const earlierKind = earlier.base || earlier.plan ? kindOfBase(earlier.base) : undefined;
  const earlierAs = (kind: BaseKind): string | undefined => (kind === earlierKind ? earlier.base : undefined);

  let kind: BaseKind = $derived(earlierKind ?? (suggested ? 'recorded' : 'none'));
  let recorded = $derived(earlierAs('recorded') ?? (suggested ?? bases[0])?.id ?? '');
  let snapshot = $derived(earlierAs('snapshot') ?? draft.snapshots.at(-1)?.id ?? '');
  let folder = $state(earlierAs('folder') ?? '');
  const base = $derived({ recorded, snapshot, folder: folder.trim(), none: '' }[kind]);

  function describe({ takenAt, files, changes, suggested }: BaseInfo): string {
    const parts = [moment(takenAt), plural(files, 'file'), changeWords({ ...changes, moved: 0 })];
    return [...parts, suggested && 'suggested'].filter(Boolean).join(' · ');
  }
</script>

<Step
  {guide}
  title="What did the server look like before work went on?"
  action="Compare"
  effect="Lifeboat compares every file, and shows you a plan. Nothing is changed, on the server or in your copy."
  back="story"
  loading={listed.loading || draft.history.loading}
  onsubmit={() => guide.start('compare', { ...draft.answers, base })}
>
  <p>
    Knowing what the backup put there lets Lifeboat tell its damage from the work done since. This is called
    the base. Without one, you only have more to review.
  </p>
  {#if listed.failure}<p role="alert">{forWindow(listed.failure.message)}</p>{/if}
  {#if listed.loading}<p class="muted">Looking for what Lifeboat has recorded…</p>{:else}<Options
      label="The base"
      options={baseOptions(bases)}
      bind:chosen={kind}
    />{/if}
  {#if kind === 'recorded'}
    <Field label="Recorded on" hint="Choose the first one after the backup was restored.">
      {#snippet children(attributes)}
        <select {...attributes} bind:value={recorded}>
          {#each bases as each (each.id)}<option value={each.id}>{describe(each)}</option>{/each}
        </select>
      {/snippet}
    </Field>
  {:else if kind === 'folder'}
    <TextField
      label="Folder of the backup"
      hint="The top of the project, on this computer. It is only read."
      placeholder="/mnt/backup/film"
      picks="folder"
      required
      bind:value={folder}
    />
  {:else if kind === 'snapshot'}
    <SnapshotField
      label="Snapshot"
      hint="The one from when the backup was made."
      snapshots={draft.snapshots}
      bind:value={snapshot}
    />
  {/if}
  <Disclosure summary="An earlier copy, or another account">
    <AsOfField {draft} />
    <ServerFields bind:target={draft.target} bind:sshConfig={draft.sshConfig} />
  </Disclosure>
</Step>
