<!-- @component What the answer could not take into account. -->
<script lang="ts">
  import type { FleetView } from '#shared/fleet.ts';
  import { plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import Sentences from './Sentences.svelte';
  import { FAULT_LABELS } from './wording.ts';

  const { view }: { view: FleetView } = $props();
  const { problems, neverReported, withoutCopies, warnings } = $derived(view);
</script>

{#if problems.length > 0}
  <Callout
    tone="warning"
    title="{plural(problems.length, 'report')} flagged"
    message="These machines may hold a better copy than their reports can show. Ask their owners."
  >
    <PathList
      rows={problems.map(({ file, kind, detail }) => ({
        path: file,
        note: `${FAULT_LABELS[kind]}: ${detail}`,
      }))}
    />
  </Callout>
{/if}
{#if neverReported.length > 0}
  <Callout
    tone="warning"
    title="{plural(neverReported.length, 'machine')} never reported"
    message="Each is authorised. Lifeboat has not run there yet, or cannot write to this folder."
  >
    <PathList rows={neverReported.map((path) => ({ path }))} />
  </Callout>
{/if}
{#if warnings.length > 0}
  <Callout tone="warning" title="Some of these figures may be off">
    <Sentences sentences={warnings} />
  </Callout>
{/if}
{#if withoutCopies.length > 0}
  <Callout tone="neutral" title="{plural(withoutCopies.length, 'machine')} reported no mirror">
    <PathList rows={withoutCopies.map((path) => ({ path }))} />
  </Callout>
{/if}
