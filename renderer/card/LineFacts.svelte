<!-- @component The limit in force, and the month's use of the line. -->
<script lang="ts">
  import ArrowDownUp from '@lucide/svelte/icons/arrow-down-up';
  import Gauge from '@lucide/svelte/icons/gauge';
  import { describeLimit, describeUse, type LineStatus } from '#shared/line.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Meter from '../ui/Meter.svelte';
  import { dayOf, soon } from './line-times.ts';

  const { line }: { line: LineStatus } = $props();
  const client = useClient();
  const { usedBytes, budgetBytes, since } = $derived(line.month);
  const limit = $derived(describeLimit(line, (time) => soon(time, client.now)));
  const showsUse = $derived(usedBytes > 0 || budgetBytes !== null);
</script>

{#if limit || showsUse}
  <ul class="muted" aria-label="The line">
    {#if showsUse}
      <li>
        <ArrowDownUp size={14} aria-hidden="true" />{describeUse(line.month)} since {dayOf(since)}
        {#if budgetBytes !== null}
          <div class="meter"><Meter label="Data budget used" fraction={usedBytes / budgetBytes} /></div>
        {/if}
      </li>
    {/if}
    {#if limit}<li><Gauge size={14} aria-hidden="true" />{limit}</li>{/if}
  </ul>
{/if}

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 20px;
    margin-bottom: 14px;
    font-size: 12.5px;
  }

  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .meter {
    width: 64px;
  }
</style>
