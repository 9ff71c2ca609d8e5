<!-- @component What to do about a sync that could not reach its source. -->
<script lang="ts">
  import Stethoscope from '@lucide/svelte/icons/stethoscope';
  import type { ErrorCode, Failure } from '#shared/errors.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { goAndTest } from '../navigation/asked.ts';
  import Button from '../ui/Button.svelte';
  import KeySetup from './KeySetup.svelte';

  const TESTABLE: ErrorCode[] = [
    'bad-ssh-config',
    'unreachable',
    'host-key-changed',
    'connection-lost',
    'helper-unavailable',
    'sftp-unavailable',
    'source-missing',
    'source-unreadable',
    'server-command-failed',
    'protocol',
  ];
  const { status, failure, controls }: { status: MirrorStatus; failure: Failure; controls: Controls } =
    $props();
</script>

{#snippet test()}
  <Button icon={Stethoscope} onclick={() => goAndTest(status.name)}>Test connection</Button>
{/snippet}

{#if failure.code === 'sign-in-needed'}
  <KeySetup subject={{ name: status.name }} ondone={() => controls.catchUp()}>{@render test()}</KeySetup>
{:else if TESTABLE.includes(failure.code)}
  <div class="actions">{@render test()}</div>
{/if}
