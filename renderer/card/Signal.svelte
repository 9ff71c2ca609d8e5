<script lang="ts">
  import type { MirrorStatus } from '#shared/status.ts';
  import { VERDICT_LOOKS } from '../mirror/verdicts.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Signal from '../ui/Signal.svelte';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const { verdict, ageSeconds, mirroredAt } = $derived(status);
  const whyNoAge = $derived(
    verdict === 'unavailable' || mirroredAt ? 'age unknown' : 'not yet copied in full',
  );
</script>

<Signal
  look={VERDICT_LOOKS[client.outage ? 'unknown' : verdict]}
  seconds={ageSeconds === null ? null : ageSeconds + client.secondsSinceRead}
  caption={ageSeconds === null ? whyNoAge : 'since it matched the server'}
/>
