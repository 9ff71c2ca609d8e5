import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { Refusal } from './gate.ts';

const BODY_LIMIT = 256 * 1024;

export async function readJson(request: IncomingMessage): Promise<unknown> {
  if (request.headers['content-type']?.split(';')[0] !== 'application/json') {
    throw new Refusal(415, 'A call is sent as application/json.');
  }
  // Node's parser reads no further than the declared length, so checking that bounds the body.
  const length = request.headers['content-length'];
  if (length === undefined) throw new Refusal(411, 'A call must state its length.');
  if (Number(length) > BODY_LIMIT) throw new Refusal(413, 'That call is too large.');
  try {
    return await json(request);
  } catch {
    throw new Refusal(400, 'That call is not JSON.');
  }
}
