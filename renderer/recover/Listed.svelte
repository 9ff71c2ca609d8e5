<!-- @component Paths that need a word, under that word. Nothing is shown for none. -->
<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { Excerpt } from '#shared/jobs.ts';
  import type { PathTrouble } from '#shared/restore.ts';
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import type { Tone } from '../ui/tone.ts';

  interface Props {
    paths: Excerpt<string | PathTrouble>;
    /** Follows the count. */
    title: string;
    noun?: string;
    message?: string;
    tone?: Tone;
  }

  const { paths, title, noun = 'file', message, tone = 'warning' }: Props = $props();
  const rows = $derived(
    paths.first.map((each) =>
      typeof each === 'string' ? { path: each } : { path: each.path, note: forWindow(each.detail) },
    ),
  );
</script>

{#if paths.count > 0}
  <Callout {tone} title="{plural(paths.count, noun)} {title}" {message}>
    <PathList {rows} total={paths.count} />
  </Callout>
{/if}
