<script lang="ts">
  import { onMount } from 'svelte';
  import type { Backend, LoginState } from '#shared/backend.ts';

  const { startAtLogin }: { startAtLogin: NonNullable<Backend['startAtLogin']> } = $props();
  let login = $state<LoginState>({ on: false, fault: null });

  async function read(): Promise<void> {
    login = await startAtLogin();
  }

  async function change(): Promise<void> {
    login = await startAtLogin(login.on);
  }

  onMount(() => void read());
</script>

<!-- The tray has the same switch. -->
<svelte:window onfocus={read} />

<p aria-live="polite">{login.fault ?? 'Closing this window leaves Lifeboat running.'}</p>
<label><input type="checkbox" bind:checked={login.on} onchange={change} />Start at login</label>

<style>
  label {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    color: var(--ink);
    font-weight: 560;
    cursor: pointer;
  }

  input {
    width: 16px;
    height: 16px;
    accent-color: var(--action);
  }
</style>
