<!-- @component What an administrator asks about this computer. -->
<script lang="ts">
  import type { Overview } from '#shared/api.ts';
  import { keyOf } from '#shared/fleet.ts';
  import { ENCRYPTION_LABELS } from '../fleet/wording.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { takeFocus } from '../ui/focus.ts';
  import Name from '../ui/Name.svelte';
  import Section from '../ui/Section.svelte';
  import { ago } from '../ui/time.ts';
  import PolicyNotes from './PolicyNotes.svelte';
  import PublicKey from './PublicKey.svelte';
  import RetiredMirrors from './RetiredMirrors.svelte';

  const { overview }: { overview: Overview } = $props();
  const client = useClient();
  const { policy, reporting, mirrors } = $derived(overview);
  const rules = $derived(
    [
      policy?.paused && 'Every mirror is paused.',
      policy?.allowOtherMirrors === false && 'Only the mirrors that it lists are allowed.',
      policy?.requireEncryption && 'Copies must be on an encrypted disk.',
      policy?.allowUpdates === false && 'Lifeboat does not update itself.',
    ].filter(Boolean),
  );
</script>

<svelte:head><title>This computer · Lifeboat</title></svelte:head>

<h1 tabindex="-1" {@attach takeFocus}>This computer</h1>
<PolicyNotes />
<RetiredMirrors />
<div class="panel">
  <Section
    title="Public key"
    about="Send it to your administrator, who lets it read the project. It is no secret."
  >
    <PublicKey />
    {#each mirrors.filter((mirror) => mirror.managed?.listed && keyOf(mirror) !== 'unknown') as { name, lastSync } (name)}
      <p>
        <Name text={name} /> signs in with a key that is
        <strong>{lastSync?.confined ? 'confined' : 'not confined'}</strong> to reading.
      </p>
    {/each}
  </Section>
  <Section title="Policy" about="Your administrator’s rules. Lifeboat follows them as they change.">
    {#if policy}
      <p>
        Managed by <code><Name text={policy.file} /></code>, as
        <strong><Name text={policy.machine} /></strong>.
      </p>
      {#if rules.length > 0}<ul>
          {#each rules as rule (rule)}<li>{rule}</li>{/each}
        </ul>{/if}
    {:else}
      <p>There is none: every setting is yours.</p>
    {/if}
  </Section>
  {#if policy?.fleet}
    <Section title="Reporting" about="After each run, the fleet is told the state of each copy.">
      <p>
        To <code><Name text={policy.fleet} /></code>.
        {reporting?.reportedAt
          ? `The last report arrived ${ago(reporting.reportedAt, client.now)}.`
          : 'No report has arrived yet.'}
      </p>
    </Section>
  {/if}
  {#if mirrors.length > 0}
    <Section title="Disk encryption" about="As the system last answered, for the disk that holds each copy.">
      {#each mirrors as { name, encryption } (name)}
        <div>
          <p><Name text={name} />: <strong>{ENCRYPTION_LABELS[encryption?.state ?? 'unknown']}</strong></p>
          <p class="muted">
            <Name
              text={encryption
                ? `${encryption.detail} · asked ${ago(encryption.at, client.now)}`
                : 'The system has not been asked.'}
            />
          </p>
        </div>
      {/each}
    </Section>
  {/if}
</div>

<style>
  h1 {
    padding-top: 4px;
  }

  ul {
    padding-left: 18px;
    list-style: disc;
  }
</style>
