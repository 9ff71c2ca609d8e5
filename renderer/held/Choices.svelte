<script lang="ts">
  import Anchor from '@lucide/svelte/icons/anchor';
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { plural } from '#shared/format.ts';
  import type { Difference, Hold } from '#shared/guard.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { mirrorRoute } from '../shell/routes.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Deliberate from '../ui/Deliberate.svelte';

  interface Props {
    name: string;
    hold: Hold;
    kept: boolean;
    disabled: boolean;
    paused: boolean;
    controls: Controls;
    onkeep: () => void;
  }

  const { name, hold, kept, disabled, paused, controls, onkeep }: Props = $props();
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

<div>
  <Choice
    icon={Anchor}
    title={kept ? 'Your copy is kept' : 'This is a disaster, or I am not sure'}
    text={kept
      ? `Snapshot ${hold.snapshot} is pinned until you release it, whatever the server does. Next, restore the files to a folder and take them to the server.`
      : 'Pins your copy as it is now, for good, and leaves the hold in place. You can then restore the files from it.'}
  >
    <Button
      primary
      disabled={disabled && !kept}
      onclick={kept ? () => location.assign(mirrorRoute(name, 'files')) : onkeep}
    >
      {kept ? 'Get the files back' : 'Keep my copy'}
    </Button>
  </Choice>
  <Choice
    icon={RefreshCw}
    title="The server has been put right"
    text="The hold lifts once the files are back as they were. Each scheduled sync checks this too."
  >
    <Button disabled={disabled || paused} onclick={() => controls.sync()}>Check again</Button>
  </Choice>
  <Choice
    icon={ArrowDownToLine}
    title="The change was meant"
    text="Makes your copy match the server, and ends the hold."
  >
    <Deliberate
      label="Accept the change…"
      question="Make your copy match the server?"
      word={name}
      confirmation="Accept the change"
      disabled={disabled || paused}
      onconfirm={() => controls.sync({ accept: true })}
    >
      {#if effects}As last compared, this {effects}.{/if} Whatever has changed on the server since is taken too.
      Your present copy stays in history as snapshot {hold.snapshot}, {kept
        ? 'until you release it'
        : 'for 90 days'}.
    </Deliberate>
  </Choice>
</div>
