<script lang="ts">
  import Clapperboard from '@lucide/svelte/icons/clapperboard';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Failure } from '#shared/errors.ts';
  import NoOtherMirrors from '../computer/NoOtherMirrors.svelte';
  import { go, ROUTES } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import Seascape from './Seascape.svelte';

  const client = useClient();
  const policy = $derived(client.overview?.policy);
  let starting = $state(false);
  let failure = $state<Failure | null>(null);

  async function practise(): Promise<void> {
    starting = true;
    failure = await client.act('startPractice', {});
    starting = false;
  }
</script>

<svelte:head><title>Lifeboat</title></svelte:head>

<section class="panel">
  <Seascape />
  <div class="words">
    <h1 tabindex="-1" {@attach takeFocus}>If the server goes down, the project doesn’t.</h1>
    <p class="lead muted">
      Lifeboat keeps a full, verified copy of a remote folder on this computer, over SSH.
    </p>
    {#if policy?.allowOtherMirrors === false}
      <NoOtherMirrors file={policy.file} />
    {:else}
      <div class="actions">
        <Button primary large icon={Plus} onclick={() => go('add')}>Add a mirror</Button>
        <Button large icon={Clapperboard} disabled={starting} onclick={practise}>
          Try it with a practice studio
        </Button>
      </div>
      <p class="muted" role="status">
        {starting
          ? 'Building the practice studio…'
          : 'The practice studio is a pretend film server on this computer. Nothing leaves it.'}
      </p>
    {/if}
    {#if failure}
      <Callout tone="danger" title="The practice studio did not start" message={failure.message} urgent />
    {/if}
  </div>
</section>
<p class="aside muted">Brought a mirror on a disk? <a href={ROUTES.open}>Open an existing mirror</a></p>

<style>
  section {
    overflow: hidden;
  }

  .words {
    display: grid;
    justify-items: center;
    gap: 14px;
    padding: 40px 32px;
  }

  h1 {
    font-size: 32px;
    letter-spacing: -0.02em;
    text-align: center;
  }

  .lead {
    margin-bottom: 14px;
    font-size: 16px;
    text-align: center;
  }

  .aside {
    text-align: center;
  }
</style>
