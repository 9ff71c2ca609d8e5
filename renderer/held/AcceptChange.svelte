<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { Difference, Hold } from '#shared/guard.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import Deliberate from '../ui/Deliberate.svelte';

  interface Props {
    name: string;
    hold: Hold;
    /** Its owner is known to have pinned the held snapshot for good. */
    kept: boolean;
    disabled: boolean;
    controls: Controls;
  }

  const { name, hold, kept, disabled, controls }: Props = $props();
  const count = (kind: Difference['kind']): number =>
    hold.differences.find((each) => each.kind === kind)?.files ?? 0;
  const effects = $derived(
    Object.entries({
      removes: count('missing'),
      replaces: count('different') + count('older'),
      adds: count('new'),
    })
      .filter(([, files]) => files > 0)
      .map(([verb, files]) => `${verb} ${plural(files, 'file')}`)
      .join(' and '),
  );
</script>

<Deliberate
  label="Accept the change…"
  question="Make your copy match the server?"
  word={name}
  confirmation="Accept the change"
  {disabled}
  onconfirm={() => controls.sync({ accept: true })}
>
  {#if effects}As last compared, this {effects}.{/if} Whatever has changed on the server since is taken too. Your
  present copy stays in history as snapshot {hold.snapshot}, {kept
    ? 'until you release it'
    : 'for at least 90 days'}.
</Deliberate>
