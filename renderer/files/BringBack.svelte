<script lang="ts" module>
  import type { Place } from '../ui/paths.ts';

  export interface Order extends Place {
    call: 'restorePath' | 'takeCopy';
    name: string;
    snapshot: string;
    takenAt: string;
  }

  const targets = $state({ restorePath: '', takeCopy: '' });
</script>

<script lang="ts">
  import type { BroughtBack } from '#shared/api/files.ts';
  import type { Failure } from '#shared/errors.ts';
  import type { Progress } from '#shared/progress.ts';
  import ShowInFolder from '../contents/ShowInFolder.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Meter from '../ui/Meter.svelte';
  import Modal from '../ui/Modal.svelte';
  import Name from '../ui/Name.svelte';
  import TextField from '../ui/TextField.svelte';
  import { moment } from '../ui/time.ts';
  import BroughtBackReport from './BroughtBackReport.svelte';

  const WORDS = {
    restorePath: {
      action: 'Restore',
      hint: 'It goes under its full path, with its dates and permissions. Nothing there is replaced.',
    },
    takeCopy: {
      action: 'Take a copy',
      hint: 'You get a writable copy of your own, straight in this folder. Nothing there is replaced.',
    },
  };
  const POLL_MILLISECONDS = 400;
  const { order, onclose }: { order: Order; onclose: () => void } = $props();
  const client = useClient();
  const words = $derived(WORDS[order.call]);
  let running = $state<string>();
  let progress = $state.raw<Progress | null>(null);
  let failure = $state.raw<Failure | null>(null);
  let done = $state.raw<{ jobId: string; outcome: BroughtBack }>();

  async function start(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { call, name, snapshot, key } = order;
    const jobId = (running = crypto.randomUUID());
    const poll = setInterval(async () => {
      const latest = await client.call('restoreProgress', { jobId });
      if (latest.ok) progress = latest.value;
    }, POLL_MILLISECONDS);
    const result = await client.call(call, { jobId, name, snapshot, key, target: targets[call].trim() });
    clearInterval(poll);
    running = undefined;
    failure = result.ok ? null : result.failure;
    if (result.ok) done = { jobId, outcome: result.value };
  }

  function cancel(): void {
    if (running) void client.call('cancelJob', { jobId: running });
    onclose();
  }
</script>

<Modal title={words.action} onclose={cancel}>
  <p><strong><Name text={order.path || `All of ${order.name}`} /></strong>, as of {moment(order.takenAt)}</p>
  {#if done}
    <BroughtBackReport outcome={done.outcome} />
    <div class="actions">
      <Button primary onclick={onclose}>Done</Button>
      <ShowInFolder input={{ what: 'restored', jobId: done.jobId }} />
    </div>
  {:else}
    <form onsubmit={start}>
      <TextField
        bind:value={targets[order.call]}
        label="Into the folder"
        hint={words.hint}
        placeholder="~/Desktop/Recovered"
        error={failure?.message}
        picks="folder"
        required
      />
      {#if running}
        <Meter
          label="Copying"
          fraction={progress?.totalBytes ? progress.bytes / progress.totalBytes : null}
        />
      {/if}
      <div class="actions">
        <Button primary submit disabled={running !== undefined}>{words.action}</Button>
        <Button onclick={cancel}>Cancel</Button>
      </div>
    </form>
  {/if}
</Modal>

<style>
  form {
    display: grid;
    gap: 16px;
  }
</style>
