<!-- @component The small print of a run that wrote: what it could not prove or carry over, and where its report is. -->
<script lang="ts">
  import type { RestoreOutcome } from '#shared/api/recover.ts';
  import ShowInFolder from '../contents/ShowInFolder.svelte';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import Listed from './Listed.svelte';
  import { SHORTFALLS } from './wording.ts';

  interface Props {
    name: string;
    outcome: Pick<RestoreOutcome, 'proof' | 'shortfalls' | 'reportFault'>;
    file: string | null | undefined;
  }

  const { name, outcome, file }: Props = $props();
  const { proof, shortfalls, reportFault } = $derived(outcome);
</script>

{#if proof}<Listed paths={proof.unproved} tone="danger" title="that could not be proved right" />{/if}
{#each shortfalls as { kind, count, examples } (kind)}
  <Listed
    paths={{ first: examples, count }}
    tone="neutral"
    noun="path"
    title="with something not carried over"
    message="{SHORTFALLS[kind]} could not be set there."
  />
{/each}
{#if file}
  <div class="actions">
    <p>The full report, to keep or pass on, is <code><Name text={file} /></code></p>
    <ShowInFolder input={{ what: 'report', name }} />
  </div>
{:else if reportFault}
  <Callout tone="warning" title="The report could not be written" message={reportFault} />
{/if}

<style>
  div {
    align-items: center;
  }

  p {
    flex: 1 1 320px;
  }
</style>
