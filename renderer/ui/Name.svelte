<!-- @component A name that came from outside: always text, unable to reorder its neighbours, and free to wrap. -->
<script lang="ts">
  import { printable } from '#shared/format.ts';

  const { text }: { text: string } = $props();
</script>

<bdi>{printable(text)}</bdi>

<style>
  bdi {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
