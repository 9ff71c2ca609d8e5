<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { plural } from '#shared/format.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Choice from '../ui/Choice.svelte';
  import Deliberate from '../ui/Deliberate.svelte';
  import Panel from '../ui/Panel.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { type Guide, placeOf } from './guide.ts';

  const { guide }: { guide: Guide } = $props();
  const client = useClient();
  const name = $derived(guide.name);
  const since = $derived(guide.recovery.since);
  const saved = new Query(() => (void since, client.call('listUndoable', { name })));
  const sets = $derived(saved.value ?? []);
  const files = $derived(
    plural(
      sets.reduce((sum, set) => sum + set.files, 0),
      'file',
    ),
  );
</script>

{#if saved.failure}
  <Callout
    tone="warning"
    title="What was replaced cannot be listed"
    message={forWindow(saved.failure.message)}
  />
{:else if sets.length > 0}
  <Panel title="If this was a mistake">
    <Choice
      icon={Undo2}
      title="What was replaced or removed is saved"
      text="{files}, kept beside your copy as {sets
        .map(({ id }) => id)
        .join(', ')} until you free the space, under Settings."
    >
      <Deliberate
        label="Undo…"
        question="Put back the {files} that this recovery replaced or removed?"
        word={name}
        confirmation="Undo"
        disabled={guide.busy}
        onconfirm={() => guide.start('undo')}
      >
        Any work done in those files since then leaves {placeOf(guide.recovery)}. It is first saved beside
        your copy. Files that were only missing stay restored.
      </Deliberate>
    </Choice>
  </Panel>
{/if}
