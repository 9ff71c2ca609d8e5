<script lang="ts">
  import Disclosure from '../ui/Disclosure.svelte';
  import ReadSheets from './ReadSheets.svelte';
  import SaveSheets from './SaveSheets.svelte';

  const { name, onread }: { name: string; onread: () => void } = $props();
</script>

<div class="panel">
  <Disclosure summary="Share the work in spreadsheets">
    <p class="muted">
      Each person writes mirror, server or merged in the “decision” column, and saves the sheet as CSV.
      Neither saving nor reading a sheet changes the server.
    </p>
    <SaveSheets {name} {onread} />
    <ReadSheets {name} {onread} />
  </Disclosure>
</div>

<style>
  div {
    padding: 20px 24px;
  }

  div :global(form) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    padding-top: 18px;
    border-top: 1px solid var(--line);
  }
</style>
