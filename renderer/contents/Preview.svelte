<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { NoPreviewCause, Preview } from '#shared/api/files.ts';
  import Name from '../ui/Name.svelte';
  import type { Query } from '../ui/query.svelte.ts';
  import Lines from './Lines.svelte';
  import Picture from './Picture.svelte';

  interface Props {
    query: Query<Preview>;
    name?: string;
    title: string;
    /** Of two pictures side by side. */
    labels: [before: string, after: string];
    children?: Snippet;
  }

  const CAUSES: Record<NoPreviewCause, string> = {
    'too-large': 'This file is too large to show here. Take a copy to open it.',
    binary: 'This is neither text nor a picture that Lifeboat can show. Take a copy to open it.',
    'no-sound-copy':
      'The mirror holds nothing that matches this version’s checksum: it is damaged, or history did not keep it. Verify the mirror to find out which, or choose another version.',
    'not-a-file': 'This is not an ordinary file.',
  };
  const COMPARISONS = {
    none: '',
    shown: '',
    equal: 'The text is the same in both.',
    impossible: 'The two cannot be compared line by line, so this one is shown alone.',
  };
  const { query, name = 'Preview', title, labels, children }: Props = $props();
  const preview = $derived(query.value);
</script>

<section aria-label={name} aria-busy={query.loading}>
  <header>
    <h3>{title}</h3>
    {@render children?.()}
  </header>
  {#if query.failure}
    <p role="alert"><Name text={query.failure.message} /></p>
  {:else if preview?.kind === 'text'}
    {#if COMPARISONS[preview.comparison]}<p class="muted">{COMPARISONS[preview.comparison]}</p>{/if}
    {#if preview.lines.length > 0}<Lines lines={preview.lines} />{:else}<p class="muted">
        This file is empty.
      </p>{/if}
    {#if preview.cut}<p class="muted">This is cut short. Take a copy to see all of it.</p>{/if}
  {:else if preview?.kind === 'picture'}
    <div class="pictures">
      {#if preview.before}<Picture picture={preview.before} label={labels[0]} />{/if}
      <Picture picture={preview} label={labels[1]} />
    </div>
  {:else if preview?.kind === 'link'}
    <p>A link to <code><Name text={preview.target} /></code></p>
  {:else if preview}
    <p class="muted">{CAUSES[preview.cause]}</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 12px 16px 16px;
    border-top: 1px solid var(--line);
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    min-height: 32px;
  }

  h3 {
    font-size: 14px;
  }

  .pictures {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 12px;
  }
</style>
