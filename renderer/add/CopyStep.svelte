<script lang="ts">
  import { onMount } from 'svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Field from '../ui/Field.svelte';
  import TextField from '../ui/TextField.svelte';
  import { excludesOf, SCHEDULES, suggestName } from './draft.ts';
  import { errorsByField } from './field-errors.ts';
  import type { Flow } from './flow.svelte.ts';
  import SeedFields from './SeedFields.svelte';
  import StepForm from './StepForm.svelte';

  const { flow }: { flow: Flow } = $props();
  const client = useClient();
  const draft = $derived(flow.draft);
  const errors = $derived(errorsByField(flow.failure));
  const canSeed = $derived(flow.scanned?.transport !== 'sftp');

  onMount(() => {
    draft.name ||= suggestName(draft.path, client.overview?.mirrors.map(({ name }) => name) ?? []);
    draft.folder ||= `~/Mirrors/${draft.name}`;
  });

  async function check(): Promise<void> {
    const seed =
      canSeed && draft.seed.trim() ? { folder: draft.seed.trim(), move: draft.moveSeed } : undefined;
    const wanted = {
      name: draft.name.trim(),
      folder: draft.folder.trim(),
      seed,
      excludes: excludesOf(draft),
    };
    flow.place = (await flow.call('checkPlace', wanted, 'Checking the folder…')) ?? null;
    if (flow.place) flow.goTo('Start');
  }
</script>

<StepForm
  {flow}
  title="Where does the copy go?"
  action="Continue"
  explained={errors.name ?? errors.folder ?? errors.seed}
  onsubmit={check}
>
  <TextField
    label="Name"
    hint="What you call this project, here and on the command line."
    placeholder="film"
    required
    bind:value={draft.name}
    error={errors.name}
  />
  <TextField
    label="Folder on this computer"
    hint="A new or empty folder. The copy goes in its “current” folder, as plain files."
    placeholder="~/Mirrors/film"
    required
    picks="folder"
    bind:value={draft.folder}
    error={errors.folder}
  />
  {#if canSeed}
    <SeedFields bind:seed={draft.seed} bind:move={draft.moveSeed} error={errors.seed} />
  {/if}
  <Field label="Schedule" hint="After the first sync, only what has changed is copied.">
    {#snippet children(attributes)}
      <select {...attributes} bind:value={draft.everySeconds}>
        {#each SCHEDULES as { value, label } (value)}<option {value}>{label}</option>{/each}
      </select>
    {/snippet}
  </Field>
</StepForm>
