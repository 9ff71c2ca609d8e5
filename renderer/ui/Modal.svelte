<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } = $props();
  const id = $props.id();

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }
</script>

<dialog class="panel" aria-labelledby={id} {onclose} {@attach show}>
  <h2 {id}>{title}</h2>
  {@render children()}
</dialog>

<style>
  dialog[open] {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    width: 580px;
    padding: 22px 24px 24px;
    margin: auto;
    color: inherit;
  }

  dialog::backdrop {
    background: color-mix(in srgb, var(--ground) 70%, transparent);
  }

  h2 {
    font-size: 18px;
  }
</style>
