<script lang="ts">
  import Field from '../ui/Field.svelte';

  interface Props {
    value: string;
    label: string;
    hint: string;
    error?: string;
  }

  let { value = $bindable(), label, hint, error }: Props = $props();
</script>

<Field {label} {hint} {error}>
  {#snippet children(attributes)}
    <textarea {...attributes} bind:value spellcheck="false"></textarea>
  {/snippet}
</Field>

<style>
  textarea.control {
    min-height: 58px;
    max-height: 240px;
    font: 13px/1.6 var(--monospace);
    field-sizing: content;
    resize: vertical;
  }
</style>
