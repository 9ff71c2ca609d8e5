<!-- @component Offers a key to whoever has just signed in with a password. -->
<script lang="ts">
  import KeySetup from '../connection/KeySetup.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { Query } from '../ui/query.svelte.ts';

  const { setupId }: { setupId: string } = $props();
  const client = useClient();
  const needsKey = new Query(() => client.call('visitNeedsKey', { setupId }));
  let isDone = $state(false);
</script>

{#if isDone}
  <Callout tone="good" title="This computer’s key now signs in by itself" urgent />
{:else if needsKey.value}
  <Callout tone="neutral" title="This server asked for a password">
    <KeySetup subject={{ setupId }} ondone={() => (isDone = true)} />
  </Callout>
{/if}
