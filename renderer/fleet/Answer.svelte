<!-- @component One mirror's best copy: whose it is, how old, why that one, and what to do with it. -->
<script lang="ts">
  import { type FleetCopy, type FleetMirror, KEEP_THE_HOLD } from '#shared/fleet.ts';
  import { formatBytes, formatCount, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import Signal from '../ui/Signal.svelte';
  import SignalCard from '../ui/SignalCard.svelte';
  import { ago } from '../ui/time.ts';
  import { verdictAfter } from './ageing.ts';
  import NextSteps from './NextSteps.svelte';
  import type { Reading } from './reading.svelte.ts';
  import { lookOf, withLocalTimes, zonedMoment } from './wording.ts';

  interface Props {
    reading: Reading;
    mirror: FleetMirror;
    copy: FleetCopy | undefined;
    freshCopies: number;
    before: string | null;
  }

  const { reading, mirror, copy, freshCopies, before }: Props = $props();
  const id = $props.id();
  const { best, requiredCopies } = $derived(mirror);
  const look = $derived(
    lookOf(copy ? verdictAfter(copy, reading.seconds) : 'never-synced', reading.isOld, !!best?.flaws.length),
  );
  const tone = $derived(
    !best ? 'danger' : look.tone === 'good' && best.cautions.length ? 'warning' : look.tone,
  );
  const verified = $derived(
    copy?.lastVerify ? `verified ${ago(copy.lastVerify.at, reading.now)}` : 'never verified',
  );
</script>

<SignalCard labelledBy={id}>
  <Signal
    look={{ ...look, tone, label: best ? look.label : 'No copy' }}
    seconds={best && (reading.now - Date.parse(best.asOf)) / 1000}
    caption={best ? `since ${before ? 'that snapshot' : 'it'} matched the server` : 'to recover from'}
  />
  <div class="body">
    <h2 {id}>
      <span class="muted">
        {reading.isOld ? 'When last read, the' : 'The'} best copy of <Name text={mirror.name} />
        {#if before}from before {zonedMoment(before)}{/if}
      </span>
      <strong>
        {#if best}<Name text={best.machine} />{:else}Nobody has one{/if}
      </strong>
    </h2>
    {#if best}
      <p><Name text={best.reason} /></p>
      <p class="muted facts">
        {plural(best.files, 'file')}, {formatBytes(best.bytes)} · as of {zonedMoment(best.asOf)} · {verified}
      </p>
      {#if best.cautions.length > 0}
        <Callout tone="warning" title="Before you rely on it">
          {#each best.cautions as caution, index (index)}<p><Name text={withLocalTimes(caution)} /></p>{/each}
        </Callout>
      {/if}
      {#if copy?.verdict === 'held'}<p>{KEEP_THE_HOLD}</p>{/if}
      <NextSteps {copy} mirror={mirror.name} {best} />
    {:else if before}
      <p>No report tells of a snapshot that old. A machine may still hold one: look under Files, on each.</p>
    {:else}
      <p>No machine reports a copy that can be recovered from. The list below says why.</p>
    {/if}
  </div>
  {#snippet warnings()}
    {#if freshCopies < requiredCopies}
      <Callout
        tone={freshCopies === 0 ? 'danger' : 'warning'}
        title="Too few fresh copies: {formatCount(freshCopies)} of the {formatCount(requiredCopies)} required"
        message="The list below shows the state of each copy."
      />
    {/if}
  {/snippet}
</SignalCard>

<style>
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
    padding: 20px 20px 18px 24px;
  }

  h2 {
    display: grid;
    gap: 2px;
    font-size: 14px;
    font-weight: 500;
  }

  strong {
    font-size: 28px;
    font-weight: 640;
    letter-spacing: -0.02em;
  }

  .facts {
    font-size: 13px;
  }
</style>
