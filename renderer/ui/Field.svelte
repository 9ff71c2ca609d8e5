<!-- @component A label, a hint and an error around one control, which takes the attributes that tie them to it. -->
<script lang="ts" module>
  export interface ControlAttributes {
    id: string;
    class: string;
    'aria-describedby': string;
    'aria-invalid': boolean;
  }
</script>

<script lang="ts">
  import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
  import type { Snippet } from 'svelte';
  import { printable } from '#shared/format.ts';

  interface Props {
    label: string;
    hint: string;
    error?: string;
    children: Snippet<[ControlAttributes]>;
  }

  const { label, hint, error, children }: Props = $props();
  const id = $props.id();
</script>

<div class="field" data-tone="danger">
  <label for={id}>{label}</label>
  <div class="row">
    {@render children({ id, class: 'control', 'aria-describedby': `${id}-note`, 'aria-invalid': !!error })}
  </div>
  {#if error}
    <p id="{id}-note" class="error" role="alert">
      <OctagonAlert size={15} aria-hidden="true" />{printable(error)}
    </p>
  {:else}
    <p id="{id}-note" class="muted">{hint}</p>
  {/if}
</div>

<style>
  .field {
    display: grid;
    gap: 5px;
  }

  label {
    font-weight: 600;
  }

  .row {
    display: flex;
    gap: 8px;
  }

  p {
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  .error {
    display: flex;
    gap: 6px;
    color: var(--tone);
    font-weight: 500;
  }

  .error :global(svg) {
    margin-top: 2px;
  }
</style>
