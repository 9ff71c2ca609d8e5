<!-- @component What a plan found about room, on the target and in the mirror. -->
<script lang="ts">
  import { formatBytes } from '#shared/format.ts';
  import type { Room } from '#shared/restore.ts';
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';

  const { room }: { room: Room } = $props();
</script>

{#if room.cannotSave && room.refusal}
  <Callout tone="danger" title="What would be replaced cannot be saved" message={forWindow(room.refusal)} />
{/if}
{#if room.lackingBytes}
  <Callout
    tone="warning"
    title="That disk lacks {formatBytes(room.lackingBytes)} for this"
    message="Free some space there first. If you go on, and it does fill up, Lifeboat stops, and every file that has arrived is whole."
  />
{/if}
