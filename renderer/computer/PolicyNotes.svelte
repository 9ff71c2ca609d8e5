<!-- @component Trouble with the policy or with reporting, which belongs to no one mirror. -->
<script lang="ts">
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import { ago } from '../ui/time.ts';

  const client = useClient();
  const policy = $derived(client.overview?.policy);
  const reporting = $derived(client.overview?.reporting);
</script>

{#if policy?.problems.length}
  <Callout tone="danger" title="This computer’s policy is not wholly in force" urgent>
    {#each policy.problems.flatMap((problem) => problem.split('\n')) as problem, index (index)}<p>
        <Name text={forWindow(problem)} />
      </p>{/each}
    <p>Lifeboat looks at the policy again by itself, so there is nothing to restart.</p>
  </Callout>
{/if}

{#if reporting?.fault}
  <Callout
    tone="warning"
    title="This computer could not report to the fleet"
    message={forWindow(reporting.fault.message)}
  >
    <p>
      Syncing is not affected, and the next run tries again.
      {reporting.reportedAt
        ? `The fleet last heard from it ${ago(reporting.reportedAt, client.now)}.`
        : 'The fleet has never heard from it.'}
    </p>
  </Callout>
{/if}
