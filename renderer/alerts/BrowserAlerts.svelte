<!-- @component Under `lifeboat serve`, passes alerts to the browser's notifications, if the person allows. -->
<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import { type Alert, alertRoute, withoutTags } from '#shared/api/alerts.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';

  const WORDS = {
    default: 'This browser can tell you when a copy needs you.',
    granted: 'This browser will tell you when a copy needs you, while this tab stays open.',
    denied: 'This browser blocks notifications from this page. Alerts are still printed in the terminal.',
  };

  const client = useClient();
  let permission = $state<keyof typeof WORDS>('Notification' in window ? Notification.permission : 'denied');
  let seen: string[] | undefined;

  function show(alert: Alert): void {
    // The tag makes one notification of those from several tabs.
    const options = { body: withoutTags(alert.message), tag: alert.id, icon: 'icon.png' };
    const notification = new Notification(alert.title, options);
    notification.onclick = () => {
      window.focus();
      location.hash = alertRoute(alert);
      notification.close();
    };
  }

  // Read from the overview, since a hidden tab gets no events. What stood when the page opened is on its screen.
  $effect(() => {
    const standing = client.overview?.alerts.standing;
    if (!standing) return;
    const fresh = standing.filter(({ id }) => seen && !seen.includes(id));
    seen = standing.map(({ id }) => id);
    if ('Notification' in window && Notification.permission === 'granted') fresh.forEach(show);
  });

  async function ask(): Promise<void> {
    permission = await Notification.requestPermission();
  }
</script>

<p aria-live="polite">{WORDS[permission]}</p>
{#if permission === 'default'}<Button icon={Bell} onclick={ask}>Allow notifications</Button>{/if}
