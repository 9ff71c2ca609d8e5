<script lang="ts">
  import ShowInFolder from '../files/ShowInFolder.svelte';
  import Name from '../ui/Name.svelte';

  const { name, file }: { name: string; file: string } = $props();
</script>

<div class="actions">
  <p>The full report, to keep or pass on, is <code><Name text={file} /></code></p>
  <ShowInFolder input={{ what: 'report', name }} />
</div>

<style>
  div {
    align-items: center;
  }

  p {
    flex: 1 1 320px;
  }
</style>
