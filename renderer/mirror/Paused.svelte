<!-- @component Who paused a mirror, and the way to resume it if that is the user's to do. -->
<script lang="ts">
  import type { MirrorStatus } from '#shared/status.ts';
  import { forWindow } from '../service/advice.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { STOPPED } from './wording.ts';

  interface Props {
    status: MirrorStatus;
    /** These three are for a pause of the user's own. */
    title?: string;
    message?: string;
    onresume?: (() => unknown) | undefined;
  }

  const { status, title = 'Syncing is paused', message, onresume }: Props = $props();
</script>

{#if status.managed?.stopped}
  <Callout tone="warning" title={STOPPED} message={forWindow(status.managed.stopped)}>
    <p>
      The copy is kept as it is, and goes on ageing. You can still browse it, verify it and recover from it.
    </p>
  </Callout>
{:else if status.paused}
  <Callout tone="warning" {title} {message}>
    {#if onresume}<div class="actions"><Button onclick={onresume}>Resume</Button></div>{/if}
  </Callout>
{/if}
