<script lang="ts">
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import { untrack } from 'svelte';
  import { plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Options from '../ui/Options.svelte';
  import Panel from '../ui/Panel.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';
  import { firstStepOf, type Guide } from './guide.ts';
  import Step from './Step.svelte';
  import { STORY_OPTIONS } from './wording.ts';

  const { guide }: { guide: Guide } = $props();
  const client = useClient();
  const name = $derived(guide.name);
  const earlier = new Query(() => client.call('newestPlan', { name }));
  let story = $state(untrack(() => guide.recovery.story));

  function next(): Promise<boolean> {
    // A folder is no server, and a new server is not the old one.
    const forgotten = story === guide.recovery.story ? {} : { target: '', sshConfig: '' };
    return guide.answer({
      story,
      step: firstStepOf(story),
      movesMirror: story === 'new-server',
      ...forgotten,
    });
  }
</script>

<Step
  {guide}
  title="What happened?"
  action="Continue"
  effect="a few questions. Nothing is changed until you have seen a plan and agreed to it."
  onsubmit={next}
>
  <Options label="What happened" options={STORY_OPTIONS} bind:chosen={story} />
</Step>

{#if earlier.value}
  {const { plan, plannedAt, counts } = $derived(earlier.value)}
  <Panel title="Or carry on">
    <Choice
      icon={ListChecks}
      title="The plan of {moment(plannedAt)}"
      text="It found {plural(counts.restore, 'file')} to put back and {plural(
        counts.review,
        'file',
      )} to review. Its decisions are kept."
    >
      <Button disabled={guide.busy} onclick={() => guide.controls.act('adoptPlan', { name, plan })}>
        Review that plan
      </Button>
    </Choice>
  </Panel>
{/if}
