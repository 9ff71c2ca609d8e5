<script lang="ts">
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

<details bind:open>
  <summary>More options</summary>
  <div>
    <SshConfigField bind:value={sshConfig} error={sshConfigError} />
    <TransportField bind:value={transport} />
  </div>
</details>

<style>
  summary {
    width: fit-content;
    border-radius: 4px;
    font-weight: 600;
    cursor: pointer;
  }

  div {
    display: grid;
    gap: 18px;
    margin-top: 16px;
  }
</style>
