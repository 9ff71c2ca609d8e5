import type { Backend } from '#shared/backend.ts';

/** Talks to `lifeboat serve`. The addresses are relative, so they carry the token that is in the page's own. */
export const loopbackBackend: Backend = {
  async call(name, input) {
    const response = await fetch(`calls/${name}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
    if (response.status === 413)
      return { ok: false, failure: { code: 'usage', message: await response.text() } };
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  },

  subscribe(listener) {
    let stream: EventSource | undefined;
    // A browser allows six connections to a host, so hidden tabs give theirs up.
    function follow(): void {
      stream?.close();
      if (document.hidden) return;
      stream = new EventSource('events');
      stream.onmessage = ({ data }) => listener(JSON.parse(data));
      stream.onopen = stream.onerror = () => listener({ name: 'changed' });
    }
    follow();
    document.addEventListener('visibilitychange', follow);
    return () => {
      document.removeEventListener('visibilitychange', follow);
      stream?.close();
    };
  },
};
