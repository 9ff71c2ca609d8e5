import { setTimeout as sleep } from 'node:timers/promises';
import type { OwnKey } from '../../reach/own-key.ts';
import type { Connection } from '../../ssh/connection.ts';
import { cannotWrite } from './failures.ts';

const KEPT_OUTPUT = 4096;
/** A start-up file that runs another shell, or asks a question, would wait for ever. */
const PATIENCE_MS = 60_000;

/**
 * The key comes on standard input. Inside its single quotes this holds no quote, backslash, exclamation mark or
 * line break, so sh, csh and fish all read it alike. Markers are quoted, in case a shell echoes its command.
 */
const INSTALL = `exec sh -c '${[
  'read -r type blob comment && [ -n "$blob" ] || exit',
  'umask 077',
  'f=.ssh/authorized_keys',
  'say() { echo "LIFEBOAT KEY" $1; exit; }',
  'cd || say refused',
  'chmod go-w .ssh $f 2>/dev/null',
  'grep -v "^[[:space:]]*#" $f 2>/dev/null | grep -F "$blob" >/dev/null && say present',
  'mkdir -p .ssh || say refused',
  '[ -z "$(tail -c 1 $f 2>/dev/null)" ] || echo >> $f || say refused',
  'echo "$type $blob $comment" >> $f || say refused',
  'restorecon -F .ssh $f >/dev/null 2>&1',
  'say added',
].join('; ')}'`;

/** Whether the key had to be added. Undefined if the account has no shell to do it with. */
export async function addByShell(connection: Connection, key: OwnKey): Promise<boolean | undefined> {
  const channel = await connection.exec(INSTALL);
  if (!channel) return undefined;
  let output = '';
  const heard = new Promise((resolve) => channel.stream.once('end', resolve).once('close', resolve));
  channel.stream.on('data', (chunk: Buffer) => (output = (output + chunk.toString()).slice(-KEPT_OUTPUT)));
  channel.stream.end(`${key.line}\n`);
  const ending = await Promise.race([
    heard.then(() => channel.finished),
    sleep(PATIENCE_MS, undefined, { ref: false }),
  ]);
  channel.close();
  const answer = /LIFEBOAT KEY (added|present|refused)/.exec(output)?.[1];
  if (answer === 'refused') throw cannotWrite(ending?.stderr.trim().split('\n').at(-1));
  return answer ? answer === 'added' : undefined;
}
