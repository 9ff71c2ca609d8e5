<!-- @component A reinstalled server has a new key. So has an impostor, and only a person can tell them apart. -->
<script lang="ts">
  import Callout from '../ui/Callout.svelte';
  import Deliberate from '../ui/Deliberate.svelte';

  interface Props {
    fingerprint: string;
    knownFingerprint: string;
    word: string;
    ontrust: (fingerprint: string) => void;
  }

  const { fingerprint, knownFingerprint, word, ontrust }: Props = $props();
</script>

<Callout
  tone="warning"
  title="The server’s key has changed"
  message="That is normal after a reinstall, but another machine may be posing as it. Ask its administrator for the new fingerprint."
  urgent
>
  <p>It was <code>{knownFingerprint}</code></p>
  <p>It is now <code>{fingerprint}</code></p>
</Callout>
<Deliberate
  label="The new key matches…"
  question="Trust the new key for this recovery?"
  {word}
  confirmation="Trust the new key"
  onconfirm={() => ontrust(fingerprint)}
>
  Your files will be sent to whichever machine holds this key. Syncs do not trust it until the old one is
  forgotten.
</Deliberate>
