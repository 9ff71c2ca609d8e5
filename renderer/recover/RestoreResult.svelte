<!-- @component What a restore did, what it proved, and what is left. -->
<script lang="ts">
  import type { RestoreOutcome } from '#shared/api/recover.ts';
  import { formatBytes, formatCount, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import FigureRow from '../ui/FigureRow.svelte';
  import Listed from './Listed.svelte';
  import NeverHeld from './NeverHeld.svelte';
  import Report from './Report.svelte';
  import { SHORTFALLS } from './wording.ts';

  const { name, outcome }: { name: string; outcome: RestoreOutcome } = $props();
  const { proof, differing, failed } = $derived(outcome);
  const left = $derived(differing.count + failed.count + (proof?.unproved.count ?? 0));
  const how = $derived(
    proof?.method === 'downloaded' ? 'read back and checked' : 'checked where they landed',
  );
</script>

<FigureRow
  figures={[
    ['Put back', formatCount(outcome.restored), formatBytes(outcome.bytes)],
    ['Proved right', formatCount(proof ? proof.files + proof.links : 0), how],
    ['Left to settle', formatCount(left), left > 0 ? 'listed below' : 'nothing'],
  ]}
/>
<Listed paths={failed} tone="danger" title="that could not be put back" />
{#if proof}<Listed paths={proof.unproved} tone="danger" title="that could not be proved right" />{/if}
<Listed paths={differing} title="with other content than in your copy" message="Left exactly as found." />
{#each outcome.shortfalls as { kind, count, examples } (kind)}
  <Listed
    paths={{ first: examples, count }}
    tone="neutral"
    noun="path"
    title="with something not carried over"
    message="{SHORTFALLS[kind]} could not be set there."
  />
{/each}
{#if outcome.otherAttributes > 0}
  <p class="muted">
    {plural(outcome.otherAttributes, 'file')} had the right content under another date or permissions, and kept
    them.
  </p>
{/if}
<NeverHeld {outcome} />
{#if outcome.report}
  <Report {name} file={outcome.report.html} />
{:else if outcome.reportFault}
  <Callout tone="warning" title="The report could not be written" message={outcome.reportFault} />
{/if}
