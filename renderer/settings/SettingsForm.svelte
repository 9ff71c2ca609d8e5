<script lang="ts">
  import { tick } from 'svelte';
  import type { TypedSettings } from '#shared/api/settings.ts';
  import type { Failure } from '#shared/errors.ts';
  import { plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Section from '../ui/Section.svelte';
  import { type FieldSpec, GROUPS } from './fields.ts';
  import SettingField from './SettingField.svelte';

  let {
    name,
    locked,
    saved = $bindable(),
  }: { name: string; locked: string[]; saved: TypedSettings } = $props();
  const client = useClient();
  let typed = $state<TypedSettings>({});
  let errors = $state<Record<string, string>>({});
  let failure = $state.raw<Failure | null>(null);
  let stage = $state<'editing' | 'saving' | 'saved'>('editing');
  const changes = $derived(
    Object.entries(typed).filter(([key, value]) => value !== saved[key] && !isLocked(key)),
  );

  function isLocked(key: string): boolean {
    return locked.includes(key === 'excludes' ? 'exclude' : key);
  }

  function edit(key: string, value: string): void {
    typed[key] = value;
    errors[key] = '';
    if (stage === 'saved') stage = 'editing';
  }

  function discard(): void {
    [typed, errors, failure] = [{}, {}, null];
  }

  async function save(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const sent = Object.fromEntries(changes);
    stage = 'saving';
    const result = await client.call('saveSettings', { name, changes: sent });
    stage = 'editing';
    failure = result.ok ? null : result.failure;
    if (!result.ok) return;
    if ('saved' in result.value) {
      [saved, errors, stage] = [result.value.saved, {}, 'saved'];
      // What was typed while it saved is still to be saved.
      typed = Object.fromEntries(Object.entries(typed).filter(([key, value]) => value !== sent[key]));
      return client.refresh();
    }
    errors = result.value.errors;
    await tick();
    const wrong = form.querySelectorAll<HTMLElement>('[aria-invalid="true"]');
    for (const field of wrong) field.closest('details')?.setAttribute('open', '');
    wrong[0]?.focus();
  }
</script>

{#snippet grid(fields: FieldSpec[])}
  <div class="grid">
    {#each fields as spec (spec.key)}
      {const key = $derived(spec.key)}
      <SettingField
        {spec}
        locked={isLocked(key)}
        error={isLocked(key) ? undefined : errors[key]}
        bind:value={
          () => (isLocked(key) ? undefined : typed[key]) ?? saved[key] ?? '', (value) => edit(key, value)
        }
      />
    {/each}
  </div>
{/snippet}

<form class="panel" onsubmit={save}>
  {#each GROUPS as { title, about, folded, fields } (title)}
    <Section {title} {about}>
      {#if folded}
        <Disclosure summary={folded}>{@render grid(fields)}</Disclosure>
      {:else}
        {@render grid(fields)}
      {/if}
    </Section>
  {/each}
  <div class={['foot', { pinned: changes.length > 0 || stage === 'saved' }]}>
    {#if failure}<Callout tone="danger" title="Nothing was saved" message={failure.message} urgent />{/if}
    <div class="actions">
      <p class="muted" role="status">
        {#if stage === 'saving'}Saving…
        {:else if changes.length > 0}{plural(changes.length, 'change')} not saved yet
        {:else if stage === 'saved'}Saved.{/if}
      </p>
      <Button disabled={changes.length === 0} onclick={discard}>Discard</Button>
      <Button submit primary disabled={changes.length === 0 || stage === 'saving'}>Save</Button>
    </div>
  </div>
</form>

<style>
  .grid {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
  }

  /* Keeps a field that takes the focus clear of the pinned foot. */
  .grid :global(:is(input, select, textarea)) {
    scroll-margin-block: 40px 120px;
  }

  .foot {
    display: grid;
    gap: 12px;
    padding: 14px 24px;
    border-top: 1px solid var(--line);
    border-radius: 0 0 var(--radius) var(--radius);
    background: var(--surface);
  }

  .pinned {
    position: sticky;
    bottom: 0;
  }

  p {
    flex: 1;
    align-self: center;
  }

  @media (width < 700px) {
    .grid {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
