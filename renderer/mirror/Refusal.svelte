<script lang="ts">
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';
  import type { Controls } from './controls.svelte.ts';

  const { controls }: { controls: Controls } = $props();
</script>

{#if controls.refusal}
  <Callout tone="warning" title="That did not work" message={forWindow(controls.refusal.message)} urgent />
{/if}
