<script lang="ts">
  import { formatBytes, formatCount, formatDuration, plural, printable } from '#shared/format.ts';
  import type { Job } from '#shared/jobs.ts';
  import { PHASE_LABELS, type Progress } from '#shared/progress.ts';
  import Meter from '../ui/Meter.svelte';

  const { job }: { job: Job } = $props();
  const { progress } = $derived(job);
  const phase = $derived(progress ? PHASE_LABELS[progress.phase] : 'Starting');

  function fraction({ bytes, totalBytes, files, totalFiles }: Progress): number | null {
    if (totalBytes) return bytes / totalBytes;
    return totalFiles ? files / totalFiles : null;
  }

  function figures({ bytes, totalBytes, files, totalFiles, bytesPerSecond }: Progress): string {
    const parts: string[] = [];
    if (files && totalFiles) parts.push(`${formatCount(files)} of ${plural(totalFiles, 'file')}`);
    else if (files) parts.push(plural(files, 'file'));
    if (totalBytes) parts.push(`${formatBytes(bytes)} of ${formatBytes(totalBytes)}`);
    else if (bytes) parts.push(formatBytes(bytes));
    if (bytesPerSecond >= 1) parts.push(`${formatBytes(bytesPerSecond)}/s`);
    return parts.join(' · ');
  }
</script>

<div class="progress">
  <p>
    <strong role="status">{job.state === 'cancelling' ? 'Cancelling' : phase}</strong>
    {#if job.commandLine}<span class="origin">Started on the command line</span>{/if}
    <bdi class="path">{printable(progress?.currentPath ?? '')}</bdi>
  </p>
  <Meter label="Progress of the {job.kind}" fraction={progress && fraction(progress)} />
  <p>
    <span>{progress ? figures(progress) : ''}</span>
    {#if progress?.secondsLeft != null}<span>
        {formatDuration(Math.ceil(progress.secondsLeft))} left
      </span>{/if}
  </p>
  {#if progress?.wireBytes}
    <p>
      {formatBytes(progress.wireBytes)} crossed the link{progress.phase === 'copying' && progress.bytes > 0
        ? `, for ${formatBytes(progress.bytes)} of changed files`
        : ''}
    </p>
  {/if}
</div>

<style>
  .progress {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 7px;
  }

  p {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 20px;
    min-height: 19px;
    color: var(--muted);
    font-size: 12.5px;
    font-variant-numeric: tabular-nums;
  }

  strong {
    flex: none;
    color: var(--ink);
    font-size: 14.5px;
    font-weight: 580;
  }

  .origin {
    flex: none;
    margin-right: auto;
  }

  .path {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
