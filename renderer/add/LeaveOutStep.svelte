<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Outline } from '#shared/api/setup.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import PatternsField from '../forms/PatternsField.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Meter from '../ui/Meter.svelte';
  import { excludesOf } from './draft.ts';
  import type { Flow } from './flow.svelte.ts';
  import SizeTree from './SizeTree.svelte';
  import StepForm from './StepForm.svelte';

  const COUNT_MS = 400;
  const TYPING_MS = 120;
  const { flow }: { flow: Flow } = $props();
  const client = useClient();
  const draft = $derived(flow.draft);
  const error = $derived(flow.scanned && flow.failure?.code === 'usage' ? flow.failure.message : undefined);
  let opened = $state<string[]>([]);
  let outline = $state.raw<Outline | null>(null);
  let drawnWithout = $state.raw<string[]>([]);
  let found = $state(0);
  let pending: ReturnType<typeof setTimeout>;

  async function count(): Promise<void> {
    const result = await client.call('countScanned', { setupId: flow.setupId });
    if (result.ok) found = result.value;
  }

  async function redraw(): Promise<boolean> {
    clearTimeout(pending);
    const { unticked } = draft;
    const answer = await flow.call('outlineSource', { excludes: excludesOf(draft), opened }, null);
    if (answer) [outline, drawnWithout] = [answer, unticked];
    return answer !== undefined;
  }

  onMount(() => {
    if (flow.scanned) return;
    const counting = setInterval(count, COUNT_MS);
    void flow.scan().finally(() => clearInterval(counting));
    return () => clearInterval(counting);
  });

  $effect(() => {
    void [excludesOf(draft), opened];
    if (flow.scanned) pending = setTimeout(redraw, untrack(() => outline) ? TYPING_MS : 0);
    return () => clearTimeout(pending);
  });
</script>

<StepForm
  {flow}
  title="Is there anything to leave out?"
  action="Continue"
  explained={error}
  blocked={!flow.scanned}
  onsubmit={async () => (await redraw()) && flow.goTo('Your copy')}
>
  {#if outline}
    <p aria-live="polite">
      <strong>{formatBytes(outline.kept.bytes)} in {plural(outline.kept.files, 'file')}</strong>
      <span class="muted">will be copied, of {formatBytes(outline.whole.bytes)} on the server.</span>
    </p>
    <SizeTree {outline} {drawnWithout} bind:opened bind:unticked={draft.unticked} />
  {:else if !flow.failure}
    <Meter label="Sizing the folder" fraction={null} />
    <p class="muted">{plural(found, 'file')} found so far.</p>
  {/if}
  <PatternsField
    label="Also leave out"
    hint="One pattern a line, as in .gitignore: *.tmp, or cache/ for every folder of that name."
    bind:value={draft.patterns}
    {error}
  />
</StepForm>
