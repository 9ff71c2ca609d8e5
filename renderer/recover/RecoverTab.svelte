<script lang="ts">
  import type { Component } from 'svelte';
  import { jobDoing, NEW_RECOVERY, type RecoveryStep, WORKS } from '#shared/api/recover.ts';
  import { isActive } from '#shared/jobs.ts';
  import { Controls } from '../mirror/controls.svelte.ts';
  import { isInTheWay } from '../mirror/outcomes.ts';
  import { go } from '../navigation/routes.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import StepList from '../ui/StepList.svelte';
  import AppliedStep from './AppliedStep.svelte';
  import Assurance from './Assurance.svelte';
  import BaseStep from './BaseStep.svelte';
  import CheckStep from './CheckStep.svelte';
  import CountsStep from './CountsStep.svelte';
  import { type Guide, isOvertaken, trailOf } from './guide.ts';
  import HeldAgain from './HeldAgain.svelte';
  import PlanStep from './PlanStep.svelte';
  import RestoredStep from './RestoredStep.svelte';
  import ResumeStep from './ResumeStep.svelte';
  import ReviewStep from './ReviewStep.svelte';
  import StoryStep from './StoryStep.svelte';
  import Undo from './Undo.svelte';
  import UndoneStep from './UndoneStep.svelte';
  import WhereStep from './WhereStep.svelte';
  import Working from './Working.svelte';

  const SCREENS: Record<RecoveryStep, Component<{ guide: Guide }>> = {
    story: StoryStep,
    where: WhereStep,
    plan: PlanStep,
    restored: RestoredStep,
    base: BaseStep,
    counts: CountsStep,
    review: ReviewStep,
    check: CheckStep,
    applied: AppliedStep,
    undone: UndoneStep,
    resume: ResumeStep,
  };

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const name = $derived(status.name);
  const controls = new Controls(client, () => name);
  const recovery = $derived(client.overview?.recoveries[name] ?? NEW_RECOVERY);
  const { work, step } = $derived(recovery);
  const Screen = $derived(work ? Working : SCREENS[step]);
  const guide: Guide = $derived({
    ...{ name, status, jobs, recovery, controls },
    busy: controls.acting || !!client.outage || jobs.filter(isActive).some(isInTheWay),
    answer: (answers) => controls.act('answerRecovery', { name, answers }),
    start: (work, answers = {}) => controls.act('startRecovery', { name, work, answers }),
    end: async () => (await controls.act('endRecovery', { name })) && go('overview'),
  });
</script>

{#if status.mirroredAt === null && status.files === 0}
  <Callout tone="neutral" title="There is no copy to recover from yet" message="Sync this mirror first." />
{:else}
  <Assurance {status} />
  {#if isOvertaken(recovery, status) && !jobDoing(work, jobs)}
    <HeldAgain {guide} />
  {:else}
    <StepList across {...trailOf(recovery.story, work ? WORKS[work].leadsTo : step)} />
    <Screen {guide} />
    {#if recovery.replacingSince && !jobs.some(isActive) && step !== 'review'}<Undo {guide} />{/if}
  {/if}
{/if}
