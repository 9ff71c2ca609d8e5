<script lang="ts">
  import { useClient } from '../service/client.svelte.ts';
  import QuestionDialog from './QuestionDialog.svelte';

  const client = useClient();
  // With the service gone, a dialog could be neither answered nor dismissed.
  const first = $derived(client.outage ? [] : (client.overview?.questions?.slice(0, 1) ?? []));
</script>

{#each first as question (question.id)}<QuestionDialog {question} />{/each}
