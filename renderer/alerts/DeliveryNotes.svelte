<!-- @component A mirror's webhook or heartbeat calls that did not get through. -->
<script lang="ts">
  import type { Undelivered } from '#shared/api/alerts.ts';
  import { plural } from '#shared/format.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { ago } from '../ui/time.ts';

  const { name }: { name: string } = $props();
  const client = useClient();
  const faults = $derived(client.overview?.alerts.undelivered.filter(({ mirror }) => mirror === name) ?? []);

  function next({ channel, waiting }: Undelivered): string {
    if (channel === 'webhook') return `${plural(waiting, 'alert')} will be sent again`;
    return waiting ? 'Lifeboat will try again' : 'The next good sync will try again';
  }
</script>

{#each faults as fault (fault.channel)}
  <Callout tone="warning" title="The {fault.channel} did not get through · {ago(fault.at, client.now)}">
    <p>
      The address was called, but {fault.cause}. Your copy is not affected. {next(fault)}; if this lasts,
      <a href={mirrorRoute(name, 'settings')}>check the {fault.channel}’s address</a>.
    </p>
  </Callout>
{/each}

<style>
  a {
    color: inherit;
  }
</style>
