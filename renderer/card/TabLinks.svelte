<script lang="ts">
  import type { MirrorStatus } from '#shared/status.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { TABS } from '../navigation/tabs.ts';

  const { status }: { status: MirrorStatus } = $props();
</script>

<nav aria-label="More of {status.name}">
  {#each TABS.filter(({ offered }) => offered?.(status) ?? true) as { name, label } (name)}
    <a href={mirrorRoute(status.name, name)}>{label}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin: 10px -10px -6px;
  }

  a {
    padding: 5px 10px;
    border-radius: 7px;
    font-weight: 560;
    text-decoration: none;
  }

  a:hover {
    background: var(--sunken);
    text-decoration: underline;
  }
</style>
