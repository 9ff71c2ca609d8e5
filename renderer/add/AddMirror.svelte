<script lang="ts">
  import { onDestroy } from 'svelte';
  import { useClient } from '../service/client.svelte.ts';
  import StepList from '../ui/StepList.svelte';
  import CopyStep from './CopyStep.svelte';
  import { Flow, STEPS } from './flow.svelte.ts';
  import FolderStep from './FolderStep.svelte';
  import LeaveOutStep from './LeaveOutStep.svelte';
  import ServerStep from './ServerStep.svelte';
  import StartStep from './StartStep.svelte';

  const SCREENS = {
    Server: ServerStep,
    Folder: FolderStep,
    'Leave out': LeaveOutStep,
    'Your copy': CopyStep,
    Start: StartStep,
  };
  const flow = new Flow(useClient());
  const Screen = $derived(SCREENS[flow.step]);

  onDestroy(() => flow.end());
</script>

<svelte:head><title>Add a mirror · Lifeboat</title></svelte:head>
<svelte:window onpagehide={() => flow.end()} />

<div class="screen">
  <div class="side">
    <h1>Add a mirror</h1>
    <StepList steps={STEPS} done={STEPS.indexOf(flow.step)} />
    <p class="muted">Lifeboat only reads the server, and installs no program on it.</p>
  </div>
  <Screen {flow} />
</div>

<style>
  .screen {
    display: grid;
    grid-template-columns: minmax(170px, 1fr) minmax(0, 3.2fr);
    align-items: start;
    gap: 32px;
    padding-top: 8px;
  }

  .side {
    display: grid;
    gap: 22px;
  }

  @media (width < 700px) {
    .screen {
      grid-template-columns: minmax(0, 1fr);
      gap: 18px;
    }
  }
</style>
