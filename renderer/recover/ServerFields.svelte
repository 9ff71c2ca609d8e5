<script lang="ts">
  import SshConfigField from '../forms/SshConfigField.svelte';
  import TextField from '../ui/TextField.svelte';

  let { target = $bindable(), sshConfig = $bindable() }: { target: string; sshConfig: string } = $props();
</script>

<TextField
  label="Server and folder"
  hint="As user@host:/folder, or ssh://user@host:port/folder. A password or a new key is asked about when it comes up."
  placeholder="me@studio.example:/srv/film"
  required
  bind:value={target}
/>
<SshConfigField bind:value={sshConfig} hint="Leave it empty to use this mirror’s." />
