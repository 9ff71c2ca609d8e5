// Ways to spoil one message of a conversation.
import { sized } from '../remote/mock-helper.ts';
import type { Mutator } from './mutator.ts';
import type { Meddler } from './relay.ts';
import { KINDS, type Message, packFrame, packRequest } from './wire.ts';

const SFTP_HEADER_BYTES = 9;
const SFTP_ANSWERS = [101, 102, 103, 104, 105, 201];

/** Records a conversation. */
export function listener() {
  const heard = { request: [], frame: [], packet: [] };
  const meddler = Object.fromEntries(
    Object.keys(heard).map((way) => [way, (message) => void heard[way].push(message)]),
  );
  return { heard, meddler };
}

export function spoilBody({ operation, kind, body }: Message, mutate: Mutator) {
  if (body[0] === 0x7b && body.at(-1) === 0x7d && operation !== 'read') return mutate.json(body);
  if (operation !== 'scan' || !kind || mutate.oneIn(2)) return mutate.bytes(body);
  const end = 4 + body.readUInt32LE();
  return Buffer.concat([sized(mutate.json(body.subarray(4, end))), body.subarray(end)]);
}

const SPOILERS = {
  request(request: Message, mutate: Mutator) {
    if (mutate.oneIn(10)) return { bytes: mutate.bytes(packRequest(request, mutate.oneIn(2))), cut: true };
    return { bytes: packRequest({ ...request, body: spoilBody(request, mutate) }, mutate.oneIn(2)) };
  },
  frame(frame, mutate: Mutator) {
    if (mutate.oneIn(8)) return { bytes: mutate.bytes(frame.sent), cut: true };
    if (!mutate.oneIn(8)) return { bytes: packFrame({ ...frame, body: spoilBody(frame, mutate) }) };
    const kind = mutate.roll.pick(KINDS.filter((other) => other !== 'end'));
    const cause = mutate.roll.pick(['missing', 'version', 'fault', 'full', 'unwritable', 'refused']);
    const failure = Buffer.from(JSON.stringify({ cause, detail: '2' }));
    const body = kind === 'failure' ? mutate.json(failure) : mutate.bytes(Buffer.of(0, 0, 0, 0, 1));
    mutate.note(`a ${kind} frame came first`);
    return { bytes: Buffer.concat([packFrame({ ...frame, kind, body }), frame.sent]) };
  },
  packet(packet: Buffer, mutate: Mutator) {
    if (mutate.oneIn(8) || packet[4] === 2) return { bytes: mutate.bytes(packet), cut: true };
    const refusal = Buffer.of(0, 0, 0, mutate.roll.below(10));
    const isRefused = mutate.oneIn(4);
    const body = isRefused ? refusal : mutate.bytes(packet.subarray(SFTP_HEADER_BYTES));
    const bytes = Buffer.concat([packet.subarray(0, SFTP_HEADER_BYTES), body]);
    bytes.writeUInt32BE(bytes.length - 4);
    if (isRefused || mutate.oneIn(10))
      bytes[4] = isRefused ? SFTP_ANSWERS[0] : mutate.roll.pick(SFTP_ANSWERS);
    mutate.note(`type ${packet[4]} became ${bytes[4]}`, body);
    return { bytes };
  },
};

/** Spoils one of the messages that go `way`, of which `honest` is a recording. */
export function spoiler(way: keyof Meddler, honest: unknown[], mutate: Mutator): Meddler {
  if (mutate.isIdle) return {};
  // Mostly one that has something in it.
  const full = [...honest.keys()].filter((index) => (honest[index].body ?? honest[index]).length > 4);
  let left = mutate.roll.pick(mutate.oneIn(8) ? [...honest.keys()] : full);
  return {
    [way](message) {
      if (left-- !== 0) return undefined;
      mutate.note(`in a ${way}`, message.operation ?? '', message.kind ?? '');
      return SPOILERS[way](message, mutate);
    },
  };
}
