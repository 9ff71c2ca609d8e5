<script lang="ts">
  import Stethoscope from '@lucide/svelte/icons/stethoscope';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { wasAskedFor } from '../navigation/asked.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Panel from '../ui/Panel.svelte';
  import { ConnectionTest } from './test.svelte.ts';
  import TestResult from './TestResult.svelte';

  const { status }: TabProps = $props();
  const client = useClient();
  const test = new ConnectionTest(client);
  const name = $derived(status.name);

  $effect(() => {
    if (wasAskedFor(name)) untrack(() => void test.run({ name }));
    return () => test.clear();
  });
</script>

<Panel title="The way to the server">
  <div class="top">
    <p class="muted">
      Tries each step that a sync takes. It reads a few megabytes, and changes neither the source nor the
      copy.
    </p>
    <Button
      primary={!test.hasBegun}
      icon={test.isRunning ? X : Stethoscope}
      disabled={!!client.outage}
      onclick={() => (test.isRunning ? test.clear() : test.run({ name }))}
    >
      {test.isRunning ? 'Stop' : 'Test connection'}
    </Button>
  </div>
  <TestResult {test} subject={{ name }} />
</Panel>

<style>
  .top {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 24px;
  }
</style>
