<!-- @component Stands in for a tab while the mirror cannot be read, when "never" or "not held" would be a guess. -->
<script lang="ts">
  import { go } from '../navigation/routes.ts';
  import { forWindow } from '../service/advice.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';

  const { reason }: { reason: string } = $props();
</script>

<Callout tone="danger" title="This mirror is out of reach" message={forWindow(reason)} urgent>
  <div class="actions"><Button onclick={() => go('open')}>Find its folder</Button></div>
</Callout>
