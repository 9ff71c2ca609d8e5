// The routes of `lifeboat serve`, and what its calls that only read give back for `film`, a held mirror.
import { vi } from 'vitest';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { openReceiver } from '../rig/receiver.ts';
import type { Site } from '../rig/site.ts';
import { commandLineAt } from './command-line.ts';
import { type Facts, note, noteTypes } from './facts.ts';

const film = { name: 'film' };
const CALLS = {
  overview: {},
  listSnapshots: film,
  listRuns: { ...film, offset: 0 },
  listEdits: { ...film, offset: 0 },
  listBases: film,
  listReplaced: film,
  newestPlan: film,
  planRetirement: film,
  publicKey: { make: true },
};

/** What the service is doing by itself at that instant varies. `status` has pinned a mirror's fields. */
const OPAQUE = /^value\.(jobs|outlooks|watches|mirrors|alerts)$/;

export async function noteService(facts: Facts, site: Site, home: string) {
  const receiver = await openReceiver();
  await commandLineAt(site.at(home)).json(0, 'set', 'film', `webhook=${receiver.address}`);
  const serving = lifeboatAt(site, home).start('serve', '--json');
  try {
    await serving.printed(/\}/);
    const printed = JSON.parse(serving.output.stdout);
    noteTypes(facts, 'json: serve', printed, OPAQUE);
    const { origin, pathname } = new URL(printed.address);

    async function ask(route: string, input?: object) {
      const [method, path] = route.split(' ');
      const response = await fetch(origin + path.replace('/TOKEN', pathname.slice(0, -1)), {
        ...{ method, redirect: 'manual', body: input && JSON.stringify(input) },
        headers: { 'content-type': 'application/json' },
      });
      const answer = `${response.status} ${response.headers.get('content-type')?.split(';')[0] ?? ''}`;
      note(facts, 'service: routes', route.replace(/calls\/\w+/, 'calls/NAME'), answer.trim());
      return input ? response.json() : response.body.cancel();
    }

    for (const path of ['/', '/TOKEN', '/TOKEN/', '/TOKEN/events', '/TOKEN/nothing'])
      await ask(`GET ${path}`);
    await ask('PUT /TOKEN/');
    for (const [call, input] of Object.entries(CALLS))
      noteTypes(facts, `service: answer to ${call}`, await ask(`POST /TOKEN/calls/${call}`, input), OPAQUE);
    noteTypes(facts, 'service: a failure', await ask('POST /TOKEN/calls/listBases', {}), OPAQUE);
    await vi.waitUntil(() => receiver.calls.length > 0, 60_000);
    noteTypes(facts, 'service: what a webhook is sent', receiver.calls[0].body, OPAQUE);
  } finally {
    receiver.close();
    serving.child.kill('SIGTERM');
    note(facts, 'exit codes', 'serve, stopped', String((await serving.done).code));
  }
}
