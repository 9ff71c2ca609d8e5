<!-- @component What a restore did, what it proved, and what is left. -->
<script lang="ts">
  import type { RestoreOutcome } from '#shared/api/recover.ts';
  import { formatBytes, formatCount, plural } from '#shared/format.ts';
  import FigureRow from '../ui/FigureRow.svelte';
  import Listed from './Listed.svelte';
  import NeverHeld from './NeverHeld.svelte';
  import Report from './Report.svelte';

  const { name, outcome }: { name: string; outcome: RestoreOutcome } = $props();
  const { proof, differing, failed, unread } = $derived(outcome);
  const left = $derived(differing.count + failed.count + unread.count + (proof?.unproved.count ?? 0));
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
<Listed paths={differing} title="with other content than in your copy" message="Left exactly as found." />
{#if outcome.otherAttributes > 0}
  <p class="muted">
    {plural(outcome.otherAttributes, 'file')} had the right content under another date or permissions, and kept
    them.
  </p>
{/if}
<NeverHeld {outcome} />
<Report {name} {outcome} file={outcome.report?.html} />
