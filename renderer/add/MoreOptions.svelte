<script lang="ts">
  import SshConfigField from '../forms/SshConfigField.svelte';
  import TransportField from '../forms/TransportField.svelte';
  import Disclosure from '../ui/Disclosure.svelte';

  interface Props {
    sshConfig: string;
    transport: string;
    sshConfigError?: string;
  }

  let { sshConfig = $bindable(), transport = $bindable(), sshConfigError }: Props = $props();
  let open = $state(false);

  // An error must not hide in a closed section.
  $effect.pre(() => {
    if (sshConfigError) open = true;
  });
</script>

<Disclosure summary="More options" bind:open>
  <SshConfigField bind:value={sshConfig} error={sshConfigError} />
  <TransportField bind:value={transport} />
</Disclosure>
