<script lang="ts">
  import Replace from '@lucide/svelte/icons/replace';
  import StepForward from '@lucide/svelte/icons/step-forward';
  import { plural } from '#shared/format.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Deliberate from '../ui/Deliberate.svelte';
  import Name from '../ui/Name.svelte';
  import Panel from '../ui/Panel.svelte';
  import { moment } from '../ui/time.ts';
  import { type Guide, placeOf, toResume } from './guide.ts';
  import RestoreResult from './RestoreResult.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const { name, recovery } = $derived(guide);
  const outcome = $derived(recovery.restore);
  const differing = $derived(outcome?.differing.count ?? 0);
  const unfinished = $derived((outcome?.failed.count ?? 0) + (outcome?.proof?.unproved.count ?? 0));
  const unsettled = $derived(
    unfinished > 0
      ? `${plural(unfinished, 'file')} ${unfinished === 1 ? 'is' : 'are'} not back`
      : 'Done, with some files left to settle',
  );
  const isFolder = $derived(recovery.story === 'folder');

  const FINISH = {
    action: 'Finish',
    effect: 'back to your mirrors. Nothing more is changed.',
    onsubmit: () => guide.end(),
  };
  const SORT_OUT = {
    action: 'Sort out what differs',
    effect: 'Lifeboat works out which of these are damage and which are new work. That changes nothing.',
    onsubmit: () => guide.answer({ story: 'worked', step: 'base' }),
  };
  const AGAIN = {
    action: 'Try those again',
    effect:
      'whatever is still missing is written, and every file is checked. Nothing is replaced or deleted.',
    onsubmit: () => guide.start('fill'),
  };
  const onwards = $derived(isFolder ? FINISH : toResume(guide));
  const afterwards = $derived(differing > 0 && !isFolder ? SORT_OUT : onwards);
  const main = $derived(unfinished > 0 ? AGAIN : afterwards);
</script>

{#if outcome}
  <Step {guide} title={outcome.whole ? 'The files are back' : unsettled} back="where" {...main}>
    <p>Restored to <code><Name text={outcome.target} /></code> as of {moment(outcome.takenAt)}.</p>
    <RestoreResult {name} {outcome} />
  </Step>
  {#if differing + unfinished > 0}
    <Panel title="Other choices">
      <div>
        {#if main !== afterwards}
          <Choice
            icon={StepForward}
            title="Go on without them"
            text="They stay as they are for now. The report lists them."
          >
            <Button disabled={guide.busy} onclick={afterwards.onsubmit}>{afterwards.action}</Button>
          </Choice>
        {/if}
        {#if differing > 0}
          <Choice
            icon={Replace}
            title="Nobody has worked on these files"
            text="Replaces them with your copy’s. Each is saved first, so this can be undone."
          >
            <Deliberate
              label="Replace them…"
              question="Replace {plural(differing, 'file')} with your copy’s?"
              word={name}
              confirmation="Replace them"
              disabled={guide.busy}
              onconfirm={() => guide.start('overwrite')}
            >
              Any newer work in them leaves {placeOf(recovery)}, and so does any in files that have changed
              since this list was made. It is first saved beside your copy, and Undo puts it back. Nothing is
              deleted. Other files and folders get back the dates, permissions and owners that your copy has
              for them.
            </Deliberate>
          </Choice>
        {/if}
        {#if main === SORT_OUT}
          <Choice
            icon={StepForward}
            title="They are right as they are"
            text="Leaves them, and goes on to the last step."
          >
            <Button disabled={guide.busy} onclick={onwards.onsubmit}>Leave them</Button>
          </Choice>
        {/if}
      </div>
    </Panel>
  {/if}
{/if}
