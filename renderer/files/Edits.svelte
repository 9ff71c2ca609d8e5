<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { EditRow } from '#shared/api/files.ts';
  import type { Failure } from '#shared/errors.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import Preview from '../contents/Preview.svelte';
  import ShowInFolder from '../contents/ShowInFolder.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Modal from '../ui/Modal.svelte';
  import Name from '../ui/Name.svelte';
  import { Pages } from '../ui/pages.svelte.ts';
  import { Query } from '../ui/query.svelte.ts';
  import RowPath from '../ui/RowPath.svelte';
  import { moment } from '../ui/time.ts';
  import VirtualList from '../ui/VirtualList.svelte';

  const ROW_HEIGHT = 36;
  const { name, revision }: { name: string; revision: string } = $props();
  const client = useClient();
  const pages = new Pages((offset) => (void revision, client.call('listEdits', { name, offset })));
  let chosen = $state(-1);
  const edit = $derived(pages.row(chosen));
  const preview = new Query(() => edit && client.call('previewEdit', { name, key: edit.key }));
  let doomed = $state.raw<{ key?: string; path: string }>();
  let failure = $state.raw<Failure | null>(null);

  async function discard(): Promise<void> {
    const key = doomed?.key;
    doomed = undefined;
    chosen = -1;
    failure = await client.act('discardEdits', { name, key });
    pages.again();
  }
</script>

{#if failure}<Callout
    tone="warning"
    title="The edits were not discarded"
    message={failure.message}
    urgent
  />{/if}
{#if pages.failure}
  <Callout
    tone="warning"
    title="The edits that were set aside cannot be listed"
    message={pages.failure.message}
  />
{:else if pages.total > 0}
  <section class="panel" aria-label="Edits set aside">
    <header>
      <div>
        <h2>Edits set aside</h2>
        <p class="muted">Changed in the mirror by hand, and moved out to keep it true to the server.</p>
      </div>
      <Button onclick={() => (doomed = { path: plural(pages.total, 'edit') })}>Discard all…</Button>
    </header>
    <div style:height="{Math.min(pages.total, 6.5) * ROW_HEIGHT}px">
      <VirtualList label="Edits" {pages} rowHeight={ROW_HEIGHT} bind:chosen>
        {#snippet children(row: EditRow)}
          <RowPath path={row.path} />
          <span class="muted">{moment(row.setAsideAt)} · {formatBytes(row.size)}</span>
        {/snippet}
      </VirtualList>
    </div>
    {#if edit}
      <Preview
        query={preview}
        name="The edit"
        title="The edit, against the server’s version"
        labels={['Server', 'Edit']}
      >
        <div class="actions">
          {#key edit.key}<ShowInFolder input={{ what: 'edit', name, key: edit.key }} />{/key}
          <Button icon={Trash} onclick={() => (doomed = edit)}>Discard…</Button>
        </div>
      </Preview>
    {/if}
  </section>
{/if}

{#if doomed}
  <Modal title="Discard for good?" onclose={() => (doomed = undefined)}>
    <p>
      <strong><Name text={doomed.path} /></strong> will be deleted, and history has no copy. The mirror is not affected.
    </p>
    <div class="actions">
      <Button onclick={() => (doomed = undefined)}>Keep</Button>
      <Button primary icon={Trash} onclick={discard}>Discard</Button>
    </div>
  </Modal>
{/if}

<style>
  section {
    overflow: hidden;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
    padding: 16px 16px 12px;
    border-bottom: 1px solid var(--line);
  }

  h2 {
    font-size: 16px;
  }
</style>
