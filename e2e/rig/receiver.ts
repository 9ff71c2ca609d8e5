import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Stands for the secret part of a real address, so that tests can look for it where it must not be. */
export const TOKEN = 'token-7f3a9c';

/** A web server on loopback that records its calls. It answers with `status`, or never if that is null. */
export async function openReceiver() {
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const { status } = receiver;
    const { method, url, headers } = request;
    receiver.calls.push({ method, url, headers, status, body: body && JSON.parse(body) });
    if (status !== null) response.writeHead(status, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${TOKEN}`,
    status: 200 as number | null,
    calls: [] as {
      method?: string;
      url?: string;
      headers: http.IncomingHttpHeaders;
      status: number | null;
      body: Record<string, unknown>;
    }[],
    close: () => server.close().closeAllConnections(),
  };
  return receiver;
}
