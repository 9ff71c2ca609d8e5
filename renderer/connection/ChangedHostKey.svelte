<!-- @component A reinstalled server has a new key. So has an impostor, and only its administrator can tell them apart. -->
<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Deliberate from '../ui/Deliberate.svelte';

  interface Props {
    failure: Failure;
    server: { name: string } | { server: string; sshConfig?: string | undefined };
    onreplaced: () => unknown;
  }

  const { failure, server, onreplaced }: Props = $props();
  const client = useClient();
  const { host = '', fingerprint = '', knownFingerprint } = $derived(failure.details ?? {});
  let isReplacing = $state(false);
  let refusal = $state<Failure | null>(null);

  async function replace(): Promise<void> {
    isReplacing = true;
    const result = await client.call('replaceHostKey', { ...server, fingerprint });
    isReplacing = false;
    refusal = result.ok ? null : result.failure;
    if (result.ok) onreplaced();
  }
</script>

<Callout
  tone="danger"
  title="The server’s key has changed"
  message="That is normal after a reinstall, but another machine may be posing as {host}. Nothing is copied until its administrator confirms the new fingerprint and you replace the key."
  urgent
>
  <p>It was <code>{knownFingerprint}</code></p>
  <p>It is now <code>{fingerprint}</code></p>
  {#if refusal}<p><strong>{forWindow(refusal.message)}</strong></p>{/if}
</Callout>
<!-- Confirming the old key's replacement must not carry over to a third key that turns up meanwhile. -->
{#key fingerprint}
  <Deliberate
    label="Replace the key…"
    question="Did its administrator confirm the new fingerprint?"
    word={host}
    confirmation="Trust the new key"
    disabled={isReplacing}
    onconfirm={replace}
  >
    Lifeboat will sign in to whichever machine holds the new key, and copy what it finds there. The old key
    will be refused.
  </Deliberate>
{/key}

<style>
  code {
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
