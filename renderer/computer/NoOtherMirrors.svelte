<script lang="ts">
  import Callout from '../ui/Callout.svelte';

  const { file }: { file: string } = $props();
</script>

<Callout
  tone="neutral"
  title="Your administrator chooses this computer’s mirrors"
  message="The policy in {file} allows only those that it lists. Ask for another to be added there."
/>
