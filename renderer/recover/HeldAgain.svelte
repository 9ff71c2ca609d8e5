<!-- @component Nobody pressed Finish, and the guard has since caught something new. -->
<script lang="ts">
  import { moment } from '../ui/time.ts';
  import type { Guide } from './guide.ts';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const { name, recovery, controls } = $derived(guide);
</script>

<Step
  {guide}
  title="This is new trouble"
  action="Start a new recovery"
  effect="a few questions. What the earlier recovery did stays done, and nothing is changed."
  onsubmit={() => controls.act('endRecovery', { name })}
>
  <p>
    A recovery was left open on {moment(recovery.since)}. The mirror synced after that, and is now held, so
    what that recovery found is no longer true of the server.
  </p>
</Step>
