<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, about, children }: { title: string; about: string; children: Snippet } = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <div>
    <h2 {id}>{title}</h2>
    <p class="muted">{about}</p>
  </div>
  <div class="body">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(170px, 1fr) minmax(0, 2.7fr);
    gap: 32px;
    padding: 22px 24px;
  }

  section:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  h2 {
    margin-bottom: 5px;
    font-size: 15px;
  }

  p {
    font-size: 13px;
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 14px;
  }

  @media (width < 700px) {
    section {
      grid-template-columns: minmax(0, 1fr);
      gap: 14px;
      padding-inline: 16px;
    }
  }
</style>
