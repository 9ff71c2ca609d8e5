<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  interface Props {
    value: string;
    hint?: string;
    error?: string;
  }

  let { value = $bindable(), hint = 'Leave it empty to use your own.', error }: Props = $props();
</script>

<TextField
  label="SSH configuration file"
  {hint}
  placeholder="~/.ssh/config"
  picks="file"
  bind:value
  {error}
/>
