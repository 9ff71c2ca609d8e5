<script lang="ts">
  import Workspace from './Workspace.svelte';

  const { name, plan, onProgress }: { name: string; plan: string; onProgress?: (undecided: number) => void } =
    $props();
  const identity = $derived(`${name}/${plan}`);
</script>

{#key identity}<Workspace {name} {plan} {onProgress} />{/key}
