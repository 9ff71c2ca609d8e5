<script lang="ts">
  import { untrack } from 'svelte';
  import type { TypedSettings } from '#shared/api/settings.ts';
  import type { Failure } from '#shared/errors.ts';
  import { plural } from '#shared/format.ts';
  import Paused from '../mirror/Paused.svelte';
  import { go } from '../navigation/routes.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Section from '../ui/Section.svelte';
  import Confirm from './Confirm.svelte';
  import Retire from './Retire.svelte';
  import SettingsForm from './SettingsForm.svelte';
  import Space from './Space.svelte';

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const name = $derived(status.name);
  const managed = $derived(status.managed);
  const isAway = $derived(status.verdict === 'unavailable');
  const keptSecrets = $derived(client.overview?.keptSecrets ?? 0);
  let saved = $state.raw<TypedSettings | null>(null);
  let unreadable = $state.raw<Failure | null>(null);
  let failure = $state.raw<Failure | null>(null);

  async function read(): Promise<void> {
    const before = saved;
    const result = await client.call('readSettings', { name });
    unreadable = result.ok ? null : result.failure;
    // A save that overtook this reading is newer.
    if (!result.ok || saved !== before) return;
    if (JSON.stringify(result.value) !== JSON.stringify(saved)) saved = result.value;
  }

  async function pause(): Promise<void> {
    failure = await client.act(status.paused ? 'resumeMirror' : 'pauseMirror', { name });
  }

  async function remove(): Promise<void> {
    failure = await client.act('removeMirror', { name });
    if (!failure) go('overview');
  }

  $effect(() => {
    // A managed mirror's settings can change at any moment, so they are read with each overview.
    void [isAway, managed];
    void untrack(read);
  });
</script>

<!-- The command line may have changed something meanwhile. -->
<svelte:window onfocus={read} />

{#if unreadable}
  <Callout
    tone="warning"
    title="The settings cannot be read just now"
    message={forWindow(unreadable.message)}
  />
{/if}
{#if managed?.locked.length}
  <Callout
    tone="neutral"
    title="Your administrator manages some of these settings"
    message="Those marked Managed are set by {managed.file}, and cannot be changed here."
  />
{/if}
{#if saved}<SettingsForm {name} locked={managed?.locked ?? []} bind:saved />{/if}
{#if saved || unreadable}
  <div class="panel">
    {#if saved}
      <Section title="Pause" about="No sync changes a paused mirror. It goes on ageing.">
        {#if managed?.stopped}<Paused {status} />{:else}
          <div class="actions">
            <Button onclick={pause}>{status.paused ? 'Resume syncing' : 'Pause syncing'}</Button>
          </div>{/if}
      </Section>
      <Section
        title="Space"
        about="Pruning drops the snapshots that are past their time, and packs the rest."
      >
        <Space {status} {jobs} excludes={saved.excludes ?? ''} />
      </Section>
    {/if}
    {#if keptSecrets > 0}
      <Section title="Signing in" about="For all mirrors. Nothing of this is on the disk.">
        <p>Lifeboat keeps {plural(keptSecrets, 'secret')} in memory until it quits, for scheduled syncs.</p>
        <div class="actions"><Button onclick={() => client.act('forgetSecrets', {})}>Forget now</Button></div>
      </Section>
    {/if}
    <Section title="Remove" about="Lifeboat stops looking after this mirror. Its files are never deleted.">
      {#if managed?.listed}<p>
          The policy lists this mirror, so only your administrator can remove it.
        </p>{:else}
        <Confirm
          label="Remove this mirror…"
          question="Take this mirror off the list?"
          message="The copy and its history stay in {status.folder}, and “Open existing” brings them back. Its schedule, server commands and alert addresses are forgotten."
          action="Remove, and keep the files"
          onconfirm={remove}
        />{/if}
    </Section>
    <Section
      title="Retire"
      about="For a computer that is handed on: the copy is erased, and the fleet is told."
    >
      <Retire {status} />
    </Section>
  </div>
{/if}
{#if failure}<Callout tone="danger" title="Nothing was changed" message={failure.message} urgent />{/if}
