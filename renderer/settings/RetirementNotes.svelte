<script lang="ts">
  import { printable } from '#shared/format.ts';
  import { forWindow } from '../service/advice.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import { useRetirements } from './retiring.svelte.ts';

  const retirements = useRetirements();
</script>

{#each retirements.list as { name, result } (name)}
  {#if !result}
    <Callout tone="neutral" title="Erasing {printable(name)}…" urgent />
  {:else if !result.ok}
    <Callout
      tone="danger"
      title="{printable(name)} was not retired"
      message={forWindow(result.failure.message)}
      urgent
    >
      <div class="actions"><Button onclick={() => retirements.dismiss(name)}>Dismiss</Button></div>
    </Callout>
  {:else}
    {const { folder, left, fleet, fleetFault = '' } = $derived(result.value)}
    <Callout
      tone={fleet === 'failed' ? 'warning' : 'neutral'}
      title="{printable(name)} is erased{fleet === 'failed' ? ', but the fleet still counts it' : ''}"
      message="It was in {folder}. {{
        none: '',
        reported: 'The fleet was told.',
        failed: forWindow(fleetFault),
      }[fleet]}"
      urgent
    >
      {#if left.length > 0}
        <p>These are not Lifeboat’s, and were left there:</p>
        <PathList rows={left.map((path) => ({ path }))} />
      {/if}
      <div class="actions">
        {#if fleet === 'failed'}<Button onclick={() => retirements.retire(name, false)}>
            Tell the fleet again
          </Button>{/if}
        <Button onclick={() => retirements.dismiss(name)}>Dismiss</Button>
      </div>
    </Callout>
  {/if}
{/each}
