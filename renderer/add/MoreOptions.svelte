<script lang="ts">
  import Disclosure from '../ui/Disclosure.svelte';
  import SshConfigField from './SshConfigField.svelte';
  import TransportField from './TransportField.svelte';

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
