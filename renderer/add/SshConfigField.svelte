<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  let { value = $bindable(), error }: { value: string; error?: string } = $props();
</script>

<TextField
  label="SSH configuration file"
  hint="Leave it empty to use your own."
  placeholder="~/.ssh/config"
  picks="file"
  bind:value
  {error}
/>
