<script lang="ts">
  import type { Day } from '#shared/api/mirror.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { DAY_LOOKS, describeDay, describeDays, withVerdict } from './days.ts';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  let logged = $state.raw<Day[]>([]);
  const days = $derived(withVerdict(logged, status.verdict));

  // The log is read again only when something has happened that could change a day.
  const name = $derived(status.name);
  const news = $derived(
    [
      status.lastSync?.at,
      status.lastVerify?.at,
      status.verdict,
      status.staleAfterSeconds,
      new Date(client.now).getDate(),
    ].join(),
  );
  $effect(() => {
    const asked = news;
    void client.call('recentDays', { name }).then((result) => {
      if (result.ok && asked === news) logged = result.value;
    });
  });
</script>

<div class="strip">
  <p class="muted"><span>Last 30 days</span><span>{days.length > 0 ? describeDays(days) : ''}</span></p>
  <ol aria-label="The last 30 days">
    {#each days as day (day.start)}
      {const { tone, mark } = $derived(DAY_LOOKS[day.state])}
      {const words = $derived(describeDay(day))}
      <li data-tone={client.outage ? 'neutral' : tone} class={day.state} title={words} aria-label={words}>
        <span aria-hidden="true">{mark}</span>
      </li>
    {/each}
  </ol>
</div>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0 16px;
    font-size: 12.5px;
  }

  ol {
    display: grid;
    grid-template-columns: repeat(30, minmax(0, 1fr));
    gap: 3px;
    height: 20px;
    margin-top: 5px;
  }

  li {
    border-radius: 4px;
    background: var(--wash);
    box-shadow: inset 0 0 0 1.5px var(--tone);
    color: var(--tone);
    font-size: 13px;
    font-weight: 720;
    line-height: 20px;
    text-align: center;
    cursor: default;
    forced-color-adjust: none;
  }

  .good {
    background: color-mix(in srgb, var(--tone) 66%, var(--surface));
    box-shadow: none;
  }

  .unrecorded {
    align-self: center;
    height: 4px;
    background: var(--line);
    box-shadow: none;
  }
</style>
