<script lang="ts">
  import { onMount } from 'svelte';
  import type { Estimate } from '#shared/api/setup.ts';
  import { plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { go } from '../shell/routes.ts';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import { excludesOf, SCHEDULES } from './draft.ts';
  import Figures from './Figures.svelte';
  import type { Flow } from './flow.svelte.ts';
  import StepForm from './StepForm.svelte';

  const { flow }: { flow: Flow } = $props();
  const client = useClient();
  const { draft, place, scanned } = $derived(flow);
  const excludes = $derived(excludesOf(draft));
  let estimate = $state.raw<Estimate | null>(null);

  onMount(async () => {
    estimate = (await flow.call('measureLink', { excludes }, 'Measuring the link…')) ?? null;
  });

  async function start(): Promise<void> {
    const { name, folder, everySeconds } = draft;
    const wanted = { name: name.trim(), folder: folder.trim(), excludes, everySeconds };
    if (!(await flow.call('finishSetup', wanted, 'Starting…'))) return;
    await client.refresh();
    go('overview');
  }
</script>

<StepForm {flow} title="Ready to copy" action="Start the first sync" onsubmit={start}>
  <Figures {estimate} freeBytes={place?.freeBytes ?? 0} />
  <dl>
    <dt>From</dt>
    <dd><Name text={scanned?.source ?? ''} /></dd>
    <dt>To</dt>
    <dd><Name text={place?.folder ?? ''} /></dd>
    <dt>Left out</dt>
    <dd><Name text={excludes.join(', ') || 'Nothing'} /></dd>
    <dt>Schedule</dt>
    <dd>{SCHEDULES.find(({ value }) => value === draft.everySeconds)?.label}</dd>
  </dl>
  {#if scanned?.unreadCount}
    <Callout
      tone="warning"
      title="{plural(scanned.unreadCount, 'path')} on the server cannot be read"
      message="Unless you have left them out, the copy will count as incomplete and will name them."
    />
  {/if}
  {#if scanned?.transport === 'sftp'}
    <Callout
      tone="neutral"
      title="This server is read over SFTP alone"
      message="Changed files will cross whole. With a shell and Python 3 there, only their changed parts would."
    />
  {/if}
</StepForm>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 7px 24px;
  }

  dt {
    color: var(--muted);
  }
</style>
