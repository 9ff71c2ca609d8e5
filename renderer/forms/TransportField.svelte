<script lang="ts">
  import Field from '../ui/Field.svelte';

  let { value = $bindable() }: { value: string } = $props();
</script>

<Field label="Transfer method" hint="The helper needs Python 3 on the server, and moves only what changed.">
  {#snippet children(attributes)}
    <select {...attributes} bind:value>
      <option value="auto">The helper if it can run, or else SFTP</option>
      <option value="helper">The helper only</option>
      <option value="sftp">SFTP only</option>
    </select>
  {/snippet}
</Field>
