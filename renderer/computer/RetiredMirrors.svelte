<!-- @component The mirrors that the policy lists, and that stay away because they were retired here. -->
<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import { printable } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { useRetirements } from '../settings/retiring.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';

  const client = useClient();
  const retirements = useRetirements();
  let failure = $state<Failure | null>(null);

  async function copyAgain(name: string): Promise<void> {
    failure = await client.act('forgetRetirement', { name });
    if (!failure) retirements.dismiss(name);
  }
</script>

{#each client.overview?.policy?.retired ?? [] as name (name)}
  <Callout
    tone="neutral"
    title="{printable(name)} was retired on this computer"
    message="The policy still lists it, but no new copy is made until you ask for one."
  >
    <div class="actions">
      <Button disabled={!!client.outage} onclick={() => copyAgain(name)}>Copy {printable(name)} again</Button>
    </div>
  </Callout>
{/each}
{#if failure}<Callout tone="danger" title="It is still retired" message={failure.message} urgent />{/if}
