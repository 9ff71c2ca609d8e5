<!-- @component The best copy of each mirror. -->
<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { FleetView } from '#shared/fleet.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { lapsedAfter } from './ageing.ts';
  import Answer from './Answer.svelte';
  import { mostCopiedFirst } from './order.ts';
  import type { Reading } from './reading.svelte.ts';

  const AT_A_TIME = 10;
  const { reading, view }: { reading: Reading; view: FleetView } = $props();
  const lapsed = $derived(lapsedAfter(view, reading.seconds));
  let shown = $state(AT_A_TIME);
  const hidden = $derived(view.mirrors.length - shown);
</script>

{#each mostCopiedFirst(view).slice(0, shown) as mirror, index (index)}
  <Answer
    {reading}
    {mirror}
    copy={view.copies.find((copy) => copy.best && copy.mirror === mirror.name)}
    freshCopies={Math.max(0, mirror.freshCopies - (lapsed.get(mirror.name) ?? 0))}
    before={view.before}
  />
{:else}
  <Callout
    tone="warning"
    title="No copy has been reported here"
    message="A machine reports after each run, once its policy names this folder as its fleet."
  />
{/each}
{#if hidden > 0}
  <div class="actions">
    <Button onclick={() => (shown += AT_A_TIME)}>Show more mirrors ({plural(hidden, 'mirror')} left)</Button>
  </div>
{/if}
