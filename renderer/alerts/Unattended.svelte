<!-- @component The foot of the window: how Lifeboat reaches its owner when they are not looking. -->
<script lang="ts">
  import type { Backend } from '#shared/backend.ts';
  import BrowserAlerts from './BrowserAlerts.svelte';
  import StartAtLogin from './StartAtLogin.svelte';

  /** It stays mounted while hidden, so that alerts are passed on from every screen. */
  const { backend, shown }: { backend: Backend; shown: boolean } = $props();
</script>

<footer class={{ shown }}>
  {#if backend.startAtLogin}
    <StartAtLogin startAtLogin={backend.startAtLogin} />
  {:else}
    <BrowserAlerts />
  {/if}
</footer>

<style>
  footer {
    display: none;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
    max-width: var(--column);
    margin: -16px auto 0;
    padding: 0 28px 32px;
    color: var(--muted);
  }

  .shown {
    display: flex;
  }
</style>
