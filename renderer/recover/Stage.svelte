<!-- @component A step that is not a form. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { takeFocus } from '../ui/focus.ts';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<section class="panel">
  {#key title}<h2 tabindex="-1" {@attach takeFocus}>{title}</h2>{/key}
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 18px;
    padding: 24px;
  }
</style>
