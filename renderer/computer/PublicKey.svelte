<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import CopyText from '../ui/CopyText.svelte';
  import { Query } from '../ui/query.svelte.ts';

  const client = useClient();
  let make = $state(false);
  const key = new Query(() => client.call('publicKey', { make }));
</script>

{#if key.value}
  <CopyText text={key.value.line} label="Copy the key" />
  <p class="muted">
    Its fingerprint is <code>{key.value.fingerprint}</code>. The private half never leaves this computer.
  </p>
{:else if key.failure}
  <Callout tone="warning" title="There is no key to show" message={forWindow(key.failure.message)} urgent />
{:else if key.value === null}
  <p>This computer has no key of its own yet.</p>
  <div class="actions">
    <Button icon={KeyRound} disabled={make} onclick={() => (make = true)}>Make a key</Button>
  </div>
{/if}
