import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LifeboatError } from '#shared/errors.ts';
import type { Service } from '../service.ts';
import { admit, Refusal } from './gate.ts';
import { loadPages, SECURITY_HEADERS } from './pages.ts';
import { readJson } from './read-json.ts';

const LOOPBACK = '127.0.0.1';
const CALL_PREFIX = '/calls/';

export interface WebHost {
  /** Token included. */
  address: string;
  close(): void;
}

/** Hosts the renderer and the service on loopback. Port 0 takes any free port. */
export async function hostOnLoopback(service: Service, port: number): Promise<WebHost> {
  const token = randomBytes(24).toString('hex');
  const pages = loadPages();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = admit(request, token);
    if (request.method === 'POST' && path.startsWith(CALL_PREFIX)) {
      const result = await service.call(path.slice(CALL_PREFIX.length), await readJson(request));
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result));
    } else if (request.method !== 'GET') {
      throw new Refusal(405, 'That method is not used here.');
    } else if (path === '/events') {
      streamEvents(service, response);
    } else if (path === '') {
      response.writeHead(307, { location: `/${token}/` }).end();
    } else {
      const page = pages.get(path);
      if (!page) throw new Refusal(404, 'There is no such page.');
      response.writeHead(200, { 'content-type': page.type }).end(page.body);
    }
  }

  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(SECURITY_HEADERS)));
    answer(request, response).catch((error: unknown) => refuse(response, error));
  });
  await listen(server, port);
  return {
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`,
    close: () => server.close().closeAllConnections(),
  };
}

function streamEvents(service: Service, response: ServerResponse): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const stop = service.subscribe((event) => {
    // A reader that has stalled misses events instead of filling memory; its next overview makes that good.
    if (!response.writableNeedDrain) response.write(`data: ${JSON.stringify(event)}\n\n`);
  });
  response.on('close', stop);
}

function refuse(response: ServerResponse, error: unknown): void {
  if (!(error instanceof Refusal)) return void response.destroy();
  response.writeHead(error.status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${error.message}\n`);
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${code})`;
    throw new LifeboatError(
      'unavailable',
      `Port ${port} ${cause}; choose another with --port, or leave it out.`,
    );
  }
}
