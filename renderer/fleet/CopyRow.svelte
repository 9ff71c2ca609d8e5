<script lang="ts">
  import { type FleetCopy, keyOf } from '#shared/fleet.ts';
  import { formatDuration, plural } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';
  import { ageParts, ago } from '../ui/time.ts';
  import { verdictAfter } from './ageing.ts';
  import type { Reading } from './reading.svelte.ts';
  import { ENCRYPTION_LABELS, KEY_LABELS, lookOf } from './wording.ts';

  const { copy, reading, before }: { copy: FleetCopy; reading: Reading; before: string | null } = $props();
  const look = $derived(
    lookOf(verdictAfter(copy, reading.seconds), reading.isOld, !!copy.offer?.flaws.length),
  );
  const { offer, clockSkewSeconds: skew } = $derived(copy);
  const notes = $derived(
    [
      ...(offer?.flaws ?? []),
      copy.paused && 'paused',
      copy.lastSync?.outcome === 'failed' &&
        `last sync failed${copy.lastSync.error ? ` (${copy.lastSync.error})` : ''}`,
      skew !== 0 && `clock ${formatDuration(Math.abs(skew))} ${skew > 0 ? 'behind' : 'ahead'}`,
    ].filter(Boolean),
  );
  const key = $derived(keyOf(copy));
  const isAhead = $derived(Date.parse(copy.reportedAt) - reading.now >= 60_000);

  function offered(time: string): string {
    if (!offer) return copy.ageSeconds === null ? 'not ranked' : 'reports nothing that old';
    const seconds = (Date.parse(time) - Date.parse(offer.asOf)) / 1000;
    return `${offer.snapshot}, ${seconds < 1 ? 'right up to then' : `from ${formatDuration(seconds)} before`}`;
  }
</script>

{#snippet check(last: FleetCopy['lastVerify'])}
  <td>
    {#if last}{ago(last.at, reading.now)}{:else}<span class="muted">Never</span>{/if}
    {#if last?.problemCount}<small class="toned" data-tone="danger">
        {plural(last.problemCount, 'problem')}
      </small>{/if}
  </td>
{/snippet}

<tr>
  <th scope="row">
    <Name text={copy.machine} />
    {#if copy.best}<mark>Best</mark>{/if}
    <small>{isAhead ? 'report' : 'reported'} {ago(copy.reportedAt, reading.now)}</small>
    {#if before}<small><Name text={offered(before)} /></small>{/if}
  </th>
  <td>
    <span class="verdict toned" data-tone={look.tone}>
      <look.shape size={15} aria-hidden="true" />{look.label}
    </span>
    {#if notes.length > 0}<small><Name text={notes.join(', ')} /></small>{/if}
  </td>
  {#if copy.verdict === 'retired'}
    <td colspan="5" class="muted">Erased</td>
  {:else}
    <td>
      {#if copy.ageSeconds === null}<span class="muted">
          {copy.verdict === 'never-synced' ? 'None' : 'Unknown'}
        </span>
      {:else}{ageParts(copy.ageSeconds + reading.seconds)
          .map(({ count, unit }) => `${count} ${unit}`)
          .join(' ')}{/if}
      <small>{plural(copy.files, 'file')}</small>
    </td>
    {@render check(copy.lastVerify)}
    {@render check(copy.lastDrill)}
    <td
      class={{ toned: copy.encryption === 'plain', muted: copy.encryption === 'unknown' }}
      data-tone="warning"
    >
      {ENCRYPTION_LABELS[copy.encryption]}
    </td>
    <td class={{ toned: key === 'unconfined', muted: key === 'unknown' }} data-tone="warning">
      {KEY_LABELS[key]}
    </td>
  {/if}
  <td><Name text={copy.version} /></td>
</tr>

<style>
  th,
  td {
    padding: 8px 10px 8px 0;
    border-top: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }

  td {
    font-variant-numeric: tabular-nums;
  }

  td:last-child {
    padding-right: 0;
  }

  th {
    font-weight: 600;
  }

  mark {
    padding: 1px 7px;
    margin-left: 2px;
    border-radius: 999px;
    background: var(--action);
    color: var(--on-action);
    font-size: 11.5px;
  }

  small {
    display: block;
    color: var(--muted);
    font-size: 12px;
    font-weight: 400;
  }

  .verdict {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .toned {
    color: var(--tone);
    font-weight: 560;
  }
</style>
