<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  let {
    seed = $bindable(),
    move = $bindable(),
    error,
  }: { seed: string; move: boolean; error?: string } = $props();
  const id = $props.id();
</script>

<TextField
  label="Start from a copy you already have (optional)"
  hint="From a USB disk, rsync or the office network. Its dates do not matter: only what differs is fetched."
  placeholder="/media/usb/film"
  picks="folder"
  bind:value={seed}
  {error}
/>
{#if seed.trim()}
  <div>
    <label><input type="checkbox" aria-describedby={id} bind:checked={move} /> Move it in</label>
    <p {id} class="muted">
      For a disk with no room for two. That folder goes away, and whatever does not match the server is kept
      aside.
    </p>
  </div>
{/if}

<style>
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    font-weight: 600;
  }

  p {
    margin-top: 4px;
    font-size: 13px;
  }
</style>
