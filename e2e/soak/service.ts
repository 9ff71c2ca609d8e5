// One running `lifeboat serve`, used as a window uses it.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { fileURLToPath } from 'node:url';
import type { CallInput, CallName, CallOutput } from '../../shared/api.ts';
import { isActive, type Job } from '../../shared/jobs.ts';
import type { MirrorStatus } from '../../shared/status.ts';
import type { Lifeboat } from '../rig/lifeboat.ts';
import { start } from '../rig/process.ts';
import type { Host } from './host.ts';

export interface Service extends Host {
  pid: number;
  /** Of its main thread, after a collection. */
  heapBytes(): Promise<number>;
}

const PROBE = fileURLToPath(new URL('heap-probe.cjs', import.meta.url));

export async function openService({ entry, options }: Lifeboat): Promise<Service> {
  const flags = ['--expose-gc', '--require', PROBE];
  const server = start(process.execPath, [...flags, entry, 'serve'], {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const [address] = await server.printed(/http:\S+(?=\s)/);
  const events = new EventEmitter();
  const [stream] = await once(http.get(`${address}events`), 'response');
  stream.on('data', (data: Buffer) => data.includes('"changed"') && events.emit('changed'));
  stream.on('error', () => events.emit('changed'));

  async function call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>> {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    };
    const response = await fetch(`${address}calls/${name}`, request).catch((cause) => {
      throw new Error(`The service did not answer ${name}:\n${server.output.stderr.slice(-2000)}`, { cause });
    });
    const { ok, value, failure } = await response.json();
    if (!ok) throw new Error(`${name}: ${failure.message}`);
    return value;
  }

  async function ending({ id }: Job) {
    for (;;) {
      const changed = once(events, 'changed');
      const job = (await call('overview', {})).jobs.find((other) => other.id === id) as Job;
      if (!isActive(job)) return job;
      await changed;
    }
  }

  const status = async (name: string) =>
    (await call('overview', {})).mirrors.find((mirror) => mirror.name === name) as MirrorStatus;

  return {
    pid: server.child.pid as number,
    async heapBytes() {
      server.child.send('heap');
      return (await once(server.child, 'message'))[0];
    },
    status,
    snapshots: (name) => call('listSnapshots', { name }),
    async sync(name, accept, signal) {
      const job = await call('startSync', { name, accept });
      signal?.addEventListener('abort', () => void call('cancelJob', { jobId: job.id }));
      const { state, failure } = await ending(job);
      if (state === 'done') return { ending: String((await status(name)).lastSync?.outcome) };
      return { ending: failure?.code ?? state, message: failure?.message };
    },
    async verify(name, wanted) {
      const { failure } = await ending(await call('startVerify', { name, ...wanted }));
      if (failure) throw new Error(failure.message);
    },
    prune: (name) => call('pruneMirror', { jobId: randomUUID(), name, freeExcluded: false }),
    pin: (name, snapshot) => call('setPinned', { name, snapshot, pinned: true }),
    stop: () => (server.child.kill(), server.done),
  };
}
