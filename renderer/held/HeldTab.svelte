<script lang="ts">
  import type { HoldMap } from '#shared/api/mirror.ts';
  import type { Failure } from '#shared/errors.ts';
  import { printable } from '#shared/format.ts';
  import { isActive } from '#shared/jobs.ts';
  import SyncTrouble from '../connection/SyncTrouble.svelte';
  import { Controls } from '../mirror/controls.svelte.ts';
  import { isFrozen } from '../mirror/frozen.ts';
  import { isInTheWay } from '../mirror/outcomes.ts';
  import Paused from '../mirror/Paused.svelte';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import { ROUTES } from '../navigation/routes.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Panel from '../ui/Panel.svelte';
  import { ago } from '../ui/time.ts';
  import Choices from './Choices.svelte';
  import Differences from './Differences.svelte';
  import LossMap from './LossMap.svelte';

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const controls = new Controls(client, () => status.name);
  const { name, hold } = $derived(status);
  const checkedAt = $derived(hold?.checkedAt);
  const job = $derived(client.outage ? undefined : jobs.find(isActive));
  let shown = $state.raw<{ map: HoldMap; folder: string[] } | null>(null);
  let failure = $state.raw<Failure | null>(null);
  let wanted: string[] = [];
  let turn = 0;

  async function load(folder = wanted): Promise<void> {
    const own = ++turn;
    wanted = folder;
    const result = await client.call('mapHold', { name, folder });
    if (own !== turn) return;
    failure = result.ok ? null : result.failure;
    if (result.ok) shown = { map: result.value, folder };
  }

  async function keep(): Promise<void> {
    if (await controls.act('keepCopy', { name })) await load();
  }

  $effect(() => {
    if (checkedAt) void load();
  });
</script>

{#if hold}
  <Callout
    tone="danger"
    title="Syncing stopped {ago(hold.since, client.now)}, and your copy is kept as it was"
  >
    {#each hold.findings as { sign, message } (sign)}<p>{printable(message)}</p>{/each}
    {#if hold.checkedAt !== hold.since}<p role="status">
        Checked again {ago(hold.checkedAt, client.now)}: still held.
      </p>{/if}
  </Callout>
  {#if hold.baseFault}
    <Callout
      tone="warning"
      title="The server’s listing could not be recorded"
      message={forWindow(hold.baseFault)}
    >
      <p>Your copy is unharmed. A recovery may have more files to review without it.</p>
    </Callout>
  {/if}
  {#if failure}
    <Callout tone="warning" title="The map could not be drawn" message={forWindow(failure.message)}>
      <div class="actions"><Button onclick={() => load([])}>Try again</Button></div>
    </Callout>
  {/if}
  <Panel title="What do you want to do?">
    {#if job}<RunningJob {job} {controls} />{/if}
    <Refusal {controls} />
    <SyncTrouble {status} {jobs} {controls} />
    <Paused
      {status}
      title="Syncing is paused, so the server cannot be checked or accepted"
      onresume={() => controls.resume()}
    />
    <Choices
      {name}
      {hold}
      {controls}
      kept={shown?.map.kept ?? false}
      disabled={isInTheWay(job) || !!client.outage || controls.acting}
      paused={isFrozen(status)}
      onkeep={keep}
    />
  </Panel>
  {#if shown}<LossMap
      {...shown}
      counted={Math.max(0, ...hold.findings.map(({ files }) => files))}
      onopen={load}
    />{:else if !failure}<p class="muted">Drawing the map…</p>{/if}
  <Differences {hold} />
{:else}
  <Callout tone="neutral" title="This mirror is not held" message={forWindow(status.reason)} urgent>
    <p><a href={ROUTES.overview}>Back to all mirrors</a></p>
  </Callout>
{/if}
