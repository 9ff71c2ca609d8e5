<script lang="ts">
  import { untrack } from 'svelte';
  import SshConfigField from '../forms/SshConfigField.svelte';
  import Button from '../ui/Button.svelte';
  import Panel from '../ui/Panel.svelte';
  import TextField from '../ui/TextField.svelte';
  import { copiesIn, type Place } from './place.ts';
  import type { Reading } from './reading.svelte.ts';

  interface Props {
    reading: Reading;
    policyFolder: string | null;
    ondone: () => void;
  }

  const { reading, policyFolder, ondone }: Props = $props();
  let location = $state(untrack(() => reading.place?.location ?? ''));
  let sshConfig = $state(untrack(() => reading.place?.sshConfig ?? ''));
  let copies = $state(untrack(() => String(reading.place?.minCopies ?? '')));
  const minCopies = $derived(copiesIn(copies));
  const copiesError = $derived(copies.trim() && !minCopies ? 'Give a whole number from 1 up.' : '');

  function show(place: Place | null): void {
    reading.place = place;
    ondone();
    void reading.read();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (location.trim() && !copiesError)
      show({ location: location.trim(), sshConfig: sshConfig.trim() || undefined, minCopies });
  }
</script>

<Panel title="Where do the machines report?">
  <p class="muted">
    After each run, every machine leaves a small report in one folder, which its policy names. Lifeboat only
    reads it here.
  </p>
  <form onsubmit={submit}>
    <TextField
      label="The fleet’s folder"
      hint="user@host:folder, or a full path on this computer."
      placeholder="studio:/srv/lifeboat-fleet"
      required
      bind:value={location}
    />
    <SshConfigField bind:value={sshConfig} hint="Leave it empty to use the policy’s, or else your own." />
    <TextField
      label="Fresh copies required"
      hint="Of each mirror. Leave it empty to use the policy’s number, or else 1."
      placeholder=""
      error={copiesError}
      bind:value={copies}
    />
    <div class="actions">
      <Button submit primary>Show the fleet</Button>
      {#if policyFolder && reading.place}<Button onclick={() => show(null)}>
          Use the policy’s folder
        </Button>{/if}
    </div>
  </form>
</Panel>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 16px;
  }

  .actions {
    grid-column: 1 / -1;
  }
</style>
