<script lang="ts">
  import { onMount } from 'svelte';
  import type { Estimate } from '#shared/api/setup.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import { go } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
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
  const seed = $derived(place?.seed?.files ? place.seed : undefined);
  let estimate = $state.raw<Estimate | null>(null);

  onMount(async () => {
    estimate = (await flow.call('measureLink', { excludes }, 'Measuring the link…')) ?? null;
  });

  async function start(): Promise<void> {
    const { name, folder, everySeconds } = draft;
    const wanted = {
      name: name.trim(),
      folder: folder.trim(),
      excludes,
      everySeconds,
      seed: seed && { folder: seed.folder, move: seed.move },
    };
    if (!(await flow.call('finishSetup', wanted, 'Starting…'))) return;
    await client.refresh();
    go('overview');
  }
</script>

<StepForm {flow} title="Ready to copy" action="Start the first sync" onsubmit={start}>
  <Figures {estimate} freeBytes={place?.freeBytes ?? 0} {seed} />
  <dl>
    <dt>From</dt>
    <dd><Name text={scanned?.source ?? ''} /></dd>
    <dt>To</dt>
    <dd><Name text={place?.folder ?? ''} /></dd>
    {#if place?.seed}
      <dt>Starting from</dt>
      <dd>
        <Name text={place.seed.folder} /> ({seed
          ? `${plural(seed.files, 'file')}, ${formatBytes(seed.bytes)}`
          : 'empty, so of no use'})
      </dd>
    {/if}
    <dt>Left out</dt>
    <dd><Name text={excludes.join(', ') || 'Nothing'} /></dd>
    <dt>Schedule</dt>
    <dd>{SCHEDULES.find(({ value }) => value === draft.everySeconds)?.label}</dd>
  </dl>
  {#if seed}
    <Callout
      tone="neutral"
      title={seed.move ? 'Your copy will be moved in' : 'Keep your copy plugged in until the first sync ends'}
      message={seed.move
        ? 'Each file is checked against the server first. Those that do not match are kept, and Lifeboat will say where.'
        : 'It is read and never changed. Each file is checked against the server, and only what differs is fetched.'}
    />
  {/if}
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
      message="Changed files will cross whole. With a shell and Python 3 there, only their changed parts would, and you could start from a copy that you already have."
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
