<!-- @component A command to copy into a terminal, for what the window cannot do itself. -->
<script lang="ts">
  const { words }: { words: string[] } = $props();

  const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `"${word}"`);
</script>

<code>lifeboat {words.map(quoted).join(' ')}</code>

<style>
  code {
    padding: 2px 6px;
    border-radius: 5px;
    background: var(--surface);
    user-select: all;
  }
</style>
