<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import type { HostKey } from './host-keys.ts';

  const { host, keyType, fingerprint, ontrust }: HostKey & { ontrust: (fingerprint: string) => void } =
    $props();
</script>

<Callout
  tone="warning"
  title="Is this the right server?"
  message="This computer has not seen {host} before. Compare the fingerprint of its {keyType} key with the one that its administrator gives you."
  urgent
>
  <code>{fingerprint}</code>
  <div class="actions">
    <Button onclick={() => ontrust(fingerprint)}>It matches: trust this server</Button>
  </div>
</Callout>

<style>
  code {
    margin-block: 4px;
    padding: 10px 12px;
    border-radius: 7px;
    background: var(--surface);
    user-select: all;
  }
</style>
