<script lang="ts">
  import type { Run } from '#shared/api/activity.ts';
  import { formatBytes, formatDuration, plural } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';
  import { moment } from '../ui/time.ts';
  import Changes from './Changes.svelte';
  import { lookOf } from './looks.ts';

  const { name, run }: { name: string; run: Run } = $props();
  const AMOUNTS = { sync: 'In the copy', verify: 'Read back', drill: 'Restored' };
  const look = $derived(lookOf(run));
  const facts = $derived(
    Object.entries({
      [AMOUNTS[run.job]]:
        run.files !== null && `${formatBytes(run.bytes ?? 0)}, ${plural(run.files, 'file')}`,
      'New content': run.changedBytes > 0 && formatBytes(run.changedBytes),
      'Over the link': run.wireBytes > 0 && formatBytes(run.wireBytes),
      Took: run.times === 1 && run.seconds !== null && formatDuration(Math.max(1, run.seconds)),
    }).filter(([, value]) => value),
  );
</script>

<section aria-label="This run">
  <header>
    <h2>{look.title}</h2>
    <p class="muted">{run.times > 1 ? `${moment(run.firstAt)} to ` : ''}{moment(run.at)}</p>
    {#if look.meaning}<p class="meaning"><Name text={look.meaning} /></p>{/if}
    <dl>
      {#each facts as [term, value] (term)}
        <div>
          <dt class="muted">{term}</dt>
          <dd>{value}</dd>
        </div>
      {/each}
    </dl>
  </header>
  {#if run.snapshot}<Changes {name} snapshot={run.snapshot} />{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    border-left: 1px solid var(--line);
  }

  header {
    padding: 16px 16px 12px;
  }

  h2 {
    font-size: 16px;
  }

  .meaning,
  dl {
    margin-top: 10px;
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 24px;
  }

  dt {
    font-size: 13px;
  }

  dd {
    font-weight: 600;
  }

  @media (width < 700px) {
    section {
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
