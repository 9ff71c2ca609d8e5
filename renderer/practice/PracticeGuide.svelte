<script lang="ts">
  import type { Practice } from '#shared/api.ts';
  import type { Failure } from '#shared/errors.ts';
  import { plural } from '#shared/format.ts';
  import { isActive, type Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import StepList from '../ui/StepList.svelte';
  import Savings from './Savings.svelte';
  import { ENCORE, STEPS, stepsDone } from './steps.ts';

  const { practice, status, jobs }: { practice: Practice; status: MirrorStatus; jobs: Job[] } = $props();
  const client = useClient();
  const id = $props.id();
  const done = $derived(stepsDone(practice, status));
  const step = $derived(STEPS[done] ?? ENCORE);
  let acting = $state(false);
  let failure = $state<Failure | null>(null);

  async function act(): Promise<void> {
    acting = true;
    failure = await (step.does === 'workADay'
      ? client.act(step.does, {})
      : client.act(step.does, { name: status.name }));
    acting = false;
  }
</script>

<section class="panel" aria-labelledby={id}>
  <div class="trail">
    <h2 {id}>Practice run</h2>
    <StepList steps={STEPS.map(({ title }) => title)} {done} />
  </div>
  <div class="step">
    <p aria-live="polite">{step.text}</p>
    {#if done === 2 && practice.workday}
      {const { edited, added, removed } = $derived(practice.workday)}
      <p class="muted">The artists edited {plural(edited, 'file')}, added {added} and removed {removed}.</p>
    {:else if done > 2 && status.lastSync?.outcome === 'synced' && status.bytes > 0}
      <Savings treeBytes={status.bytes} wireBytes={status.lastSync.wireBytes} />
    {/if}
    {#if failure}<Callout tone="warning" title="That did not work" message={failure.message} urgent />{/if}
    <div class="actions">
      <Button
        primary={step !== ENCORE}
        disabled={acting || !!client.outage || jobs.some(isActive)}
        onclick={act}
      >
        {step.action}
      </Button>
    </div>
  </div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 256px minmax(0, 1fr);
  }

  .trail {
    padding: 20px 24px 22px;
    border-right: 1px solid var(--line);
  }

  h2 {
    margin-bottom: 14px;
    font-size: 15px;
  }

  .step {
    display: grid;
    align-content: center;
    gap: 14px;
    padding: 20px 20px 20px 24px;
  }

  @media (width < 700px) {
    section {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
