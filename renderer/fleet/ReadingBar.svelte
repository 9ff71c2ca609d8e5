<!-- @component Which folder is shown, and how long ago it was read. -->
<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import X from '@lucide/svelte/icons/x';
  import { formatDuration } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Name from '../ui/Name.svelte';
  import type { Reading } from './reading.svelte.ts';

  interface Props {
    reading: Reading;
    location: string;
    changing: boolean;
  }

  let { reading, location, changing = $bindable() }: Props = $props();
  const client = useClient();
</script>

<div class="actions">
  {#if reading.view || !reading.place}
    <Button onclick={() => (changing = !changing)}>
      {changing ? 'Keep this folder' : 'Another folder…'}
    </Button>
  {/if}
  <Button
    icon={reading.isRunning ? X : RefreshCw}
    disabled={!!client.outage}
    onclick={() => (reading.isRunning ? reading.stop() : reading.read())}
  >
    {reading.isRunning ? 'Stop' : 'Refresh'}
  </Button>
</div>
<p class="muted">
  <Name text={location} />
  {#if reading.view}<span role="timer">· read {formatDuration(reading.age)} ago</span>{/if}
  <span role="status">{reading.isRunning ? '· reading the reports…' : ''}</span>
</p>

<style>
  p {
    flex-basis: 100%;
  }
</style>
