<script lang="ts">
  import Field from '../ui/Field.svelte';
  import type { Draft } from './draft.ts';
  import SshConfigField from './SshConfigField.svelte';

  let { draft = $bindable(), sshConfigError }: { draft: Draft; sshConfigError?: string } = $props();
  let open = $state(false);

  // An error must not hide in a closed section.
  $effect.pre(() => {
    if (sshConfigError) open = true;
  });
</script>

<details bind:open>
  <summary>More options</summary>
  <div>
    <Field label="Leave out" hint="One pattern a line.">
      {#snippet children(attributes)}
        <textarea {...attributes} bind:value={draft.excludes} rows="2" placeholder="*.tmp" spellcheck="false"
        ></textarea>
      {/snippet}
    </Field>
    <SshConfigField bind:value={draft.sshConfig} error={sshConfigError} />
    <Field
      label="Transfer method"
      hint="The helper needs Python 3 on the server, and moves only what changed."
    >
      {#snippet children(attributes)}
        <select {...attributes} bind:value={draft.transport}>
          <option value="auto">The helper if it can run, or else SFTP</option>
          <option value="helper">The helper only</option>
          <option value="sftp">SFTP only</option>
        </select>
      {/snippet}
    </Field>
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

  textarea {
    resize: vertical;
  }
</style>
