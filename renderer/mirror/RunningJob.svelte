<!-- @component The job that a mirror's tab is waiting for, if there is one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Job } from '#shared/jobs.ts';
  import Button from '../ui/Button.svelte';
  import type { Controls } from './controls.svelte.ts';
  import JobProgress from './JobProgress.svelte';

  const { job, controls }: { job: Job; controls: Controls } = $props();
</script>

<div>
  <JobProgress {job} />
  <Button icon={X} onclick={() => controls.cancel(job.id)}>Cancel</Button>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 24px;
    padding: 14px 16px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }
</style>
