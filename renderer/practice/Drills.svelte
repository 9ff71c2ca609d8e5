<script lang="ts">
  import FileX from '@lucide/svelte/icons/file-x';
  import History from '@lucide/svelte/icons/history';
  import Trash from '@lucide/svelte/icons/trash';
  import WifiOff from '@lucide/svelte/icons/wifi-off';
  import type { Rehearsals } from '#shared/api/mirror.ts';
  import { isActive, type Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { Controls } from '../mirror/controls.svelte.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Panel from '../ui/Panel.svelte';
  import {
    badRestoreStage,
    damageStage,
    isRehearsing,
    outageStage,
    type Stage,
    wipeStage,
  } from './drills.ts';

  const { rehearsals, status, jobs }: { rehearsals: Rehearsals; status: MirrorStatus; jobs: Job[] } =
    $props();
  const client = useClient();
  const controls = new Controls(client, () => status.name);
  const drills = $derived([
    { title: 'A wipe on the server', icon: Trash, ...wipeStage(rehearsals, status) },
    { title: 'A bad restore', icon: History, ...badRestoreStage(rehearsals, status) },
    { title: 'Damage at home', icon: FileX, ...damageStage(rehearsals, status) },
    { title: 'Going out of date', icon: WifiOff, ...outageStage(rehearsals, status) },
  ]);
  const busy = $derived(controls.acting || !!client.outage || jobs.some(isActive));
  // One disaster's verdict would hide another's.
  const underWay = $derived(isRehearsing(rehearsals, status));
  const followsWipe = (does: Stage['does']): boolean => does === 'bad-restore' && rehearsals.wipedAt !== null;

  async function act(does: Stage['does']): Promise<void> {
    if (does === 'recover') location.assign(mirrorRoute(status.name, 'recover'));
    else if (does === 'sync') await controls.sync();
    else if (does === 'verify' || does === 'repair') await controls.verify({ repair: does === 'repair' });
    else if ((await controls.act('rehearse', { drill: does })) && does === 'come-online')
      await controls.catchUp();
  }
</script>

<Panel title="Rehearse a disaster">
  <p class="muted">
    These touch only the practice studio and its copy. Try one at a time, and watch the card above.
  </p>
  <Refusal {controls} />
  <div>
    {#each drills as { title, icon, text, action, does, begun } (title)}
      <Choice {icon} {title} {text}>
        <Button
          primary={begun}
          disabled={busy || (underWay && !begun && !followsWipe(does))}
          onclick={() => act(does)}
        >
          {action}
        </Button>
      </Choice>
    {/each}
  </div>
</Panel>

<style>
  p {
    margin-top: -8px;
  }
</style>
