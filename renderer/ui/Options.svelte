<!-- @component One answer out of a few, each with a sentence. They are radio buttons, so the arrows move between them. -->
<script lang="ts" module>
  export interface Option<Value> {
    value: Value;
    title: string;
    text: string;
    badge?: string | undefined;
  }
</script>

<script lang="ts" generics="Value extends string">
  import Name from './Name.svelte';

  interface Props {
    label: string;
    options: Option<Value>[];
    chosen: Value | undefined;
  }

  let { label, options, chosen = $bindable() }: Props = $props();
  const id = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as { value, title, text, badge }, index (value)}
    <label>
      <input
        type="radio"
        name={id}
        {value}
        bind:group={chosen}
        aria-labelledby="{id}-{index}"
        aria-describedby="{id}-{index}-text"
      />
      <strong id="{id}-{index}">
        {title}
        {#if badge}<small>{badge}</small>{/if}
      </strong>
      <span id="{id}-{index}-text" class="muted"><Name {text} /></span>
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    gap: 8px;
  }

  label {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px 12px;
    padding: 12px 16px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    cursor: pointer;
  }

  label:has(:checked) {
    border-color: var(--sea);
    background: color-mix(in srgb, var(--sea) 7%, transparent);
  }

  input {
    grid-row: span 2;
    width: 16px;
    height: 16px;
    margin-top: 3px;
    accent-color: var(--sea);
  }

  strong {
    font-weight: 600;
  }

  small {
    margin-left: 4px;
    padding: 1px 8px;
    border: 1px solid var(--sea);
    border-radius: 99px;
    color: var(--sea);
    white-space: nowrap;
  }
</style>
