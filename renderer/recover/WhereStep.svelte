<script lang="ts">
  import { untrack } from 'svelte';
  import PatternsField from '../forms/PatternsField.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Name from '../ui/Name.svelte';
  import TextField from '../ui/TextField.svelte';
  import AsOfField from './AsOfField.svelte';
  import { Draft } from './draft.svelte.ts';
  import { type Guide, placeOf } from './guide.ts';
  import ServerFields from './ServerFields.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const { story, paths: chosenPaths } = untrack(() => guide.recovery);
  const draft = new Draft(() => guide);
  let paths = $state(chosenPaths.join('\n'));

  const plan = (): Promise<unknown> =>
    guide.start('preview', { ...draft.answers, paths: paths.split(/\r?\n/).filter((path) => path.trim()) });
</script>

<Step
  {guide}
  title="Where should the files go?"
  action="Show me the plan"
  effect="Lifeboat looks at what {placeOf(guide.recovery)} has, and shows you a plan. Nothing is written."
  back="story"
  loading={draft.loading}
  onsubmit={plan}
>
  {#if story === 'folder'}
    <TextField
      label="Folder"
      hint="It is made if it does not exist. Whatever it already holds is left alone."
      placeholder="~/Recovered"
      picks="folder"
      required
      bind:value={draft.target}
    />
  {:else if story === 'new-server'}
    <ServerFields bind:target={draft.target} bind:sshConfig={draft.sshConfig} />
  {:else}
    <p>Back to <code><Name text={draft.target} /></code></p>
  {/if}
  <AsOfField {draft} />
  <Disclosure summary="Only some folders or files" open={chosenPaths.length > 0}>
    <PatternsField
      label="Paths"
      hint="One a line, from the top of the project, such as shots/reel-2. Leave it empty for everything."
      bind:value={paths}
    />
  </Disclosure>
  {#if story === 'gone'}
    <Disclosure summary="Sign in with another account">
      <ServerFields bind:target={draft.target} bind:sshConfig={draft.sshConfig} />
    </Disclosure>
  {/if}
</Step>
