<!-- @component Asks for what a sign-in needs. The answer goes straight to the service, and is kept nowhere here. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import type { Question } from '#shared/secrets.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Field from '../ui/Field.svelte';

  const TITLES = {
    passphrase: 'Unlock your key',
    password: 'Sign in',
    code: 'The server has a question',
    notice: 'Waiting for you',
  };
  const { question }: { question: Question } = $props();
  const client = useClient();
  const id = $props.id();
  const isCode = $derived(question.kind === 'code');
  let typed = $state('');
  let keep = $state(true);

  function send(event: Event | null, answer: string | null): void {
    event?.preventDefault();
    void client.act('answerQuestion', { id: question.id, answer, keep });
  }

  function show(dialog: HTMLDialogElement): () => void {
    const earlier = document.activeElement;
    dialog.showModal();
    return () => earlier instanceof HTMLElement && earlier.focus();
  }
</script>

<dialog class="panel" aria-labelledby={id} onclose={() => send(null, null)} {@attach show}>
  <form onsubmit={(event) => send(event, typed)}>
    <h2 {id}><KeyRound size={20} aria-hidden="true" />{TITLES[question.kind]}</h2>
    {#if question.kind === 'notice'}
      <p>{question.prompt}</p>
    {:else}
      <Field
        label={question.prompt}
        hint={isCode
          ? 'This is used once. A server that always asks for it can only be synced by hand.'
          : 'Lifeboat never writes it to the disk.'}
        error={question.retry ? 'That was not accepted. Try again.' : undefined}
      >
        {#snippet children(attributes)}
          <input {...attributes} type="password" bind:value={typed} autocomplete="off" maxlength="4096" />
        {/snippet}
      </Field>
    {/if}
    {#if !isCode && question.kind !== 'notice'}
      <label>
        <input type="checkbox" bind:checked={keep} />
        <span>
          Keep it in memory until Lifeboat quits
          <small class="muted">Scheduled syncs need it. It is forgotten the moment it is refused.</small>
        </span>
      </label>
    {/if}
    <div class="actions">
      <Button onclick={() => send(null, null)}>Not now</Button>
      {#if question.kind !== 'notice'}
        <Button submit primary>{question.kind === 'passphrase' ? 'Unlock' : 'Sign in'}</Button>
      {/if}
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 470px;
    padding: 24px;
    margin: auto;
    color: inherit;
    overflow-wrap: anywhere;
  }

  dialog::backdrop {
    background: var(--scrim);
  }

  form {
    display: grid;
    gap: 18px;
  }

  h2,
  label {
    display: flex;
    align-items: center;
    gap: 10px;
  }

  h2 {
    font-size: 19px;
  }

  label {
    align-items: baseline;
    accent-color: var(--action);
  }

  small {
    display: block;
    font-size: 13px;
  }

  .actions {
    justify-content: end;
  }
</style>
