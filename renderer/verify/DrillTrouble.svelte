<!-- @component What is wrong with a mirror's drills, if anything is. -->
<script lang="ts">
  import { isRepairable } from '#shared/drill.ts';
  import { plural, printable } from '#shared/format.ts';
  import type { Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import { DRILL_PROBLEMS, drillFault } from './drills.ts';

  const { status, jobs }: { status: MirrorStatus; jobs: Job[] } = $props();
  const { last, failing } = $derived(status.drill);
  const fault = $derived(drillFault(status.drill, jobs));
  const lines = (output: string): string =>
    output.replaceAll('\t', '  ').split('\n').map(printable).join('\n');
</script>

{#if failing && last}
  {const ofCommand = $derived(last.problems.find(({ kind }) => kind === 'command'))}
  {const ofFiles = $derived(last.problems.filter((problem) => problem !== ofCommand))}
  {const count = $derived(last.problemCount - (ofCommand ? 1 : 0))}
  <Callout
    tone="danger"
    title={count ? `The drill found ${plural(count, 'problem')}` : 'The drill’s command failed'}
  >
    {#if count}
      <PathList
        rows={ofFiles.map(({ path, kind, detail }) => ({
          path: path || '.lifeboat',
          note: `${DRILL_PROBLEMS[kind]}: ${forWindow(detail)}`,
        }))}
        total={count}
      />
    {/if}
    {#if ofCommand}<p>On the restored tree, {ofCommand.detail}.</p>{/if}
    {#if last.command?.output && !last.command.passed}<pre>{lines(last.command.output)}</pre>{/if}
    <p>
      {last.problems.every(isRepairable)
        ? 'A repair clears this, and so does a later drill that brings these files back.'
        : 'This stands until a drill passes. Mend the cause, then run one again.'}
    </p>
  </Callout>
{/if}

{#if fault}
  <Callout
    tone="warning"
    title="The drill gave no result"
    message={forWindow(fault).replace('with --scratch or the setting drill.scratch', 'under Settings')}
  />
{/if}

<style>
  pre {
    margin: 2px 0;
    padding: 9px 12px;
    border-radius: 7px;
    background: var(--surface);
    font-family: var(--monospace);
    font-size: 12.5px;
    white-space: pre-wrap;
  }
</style>
