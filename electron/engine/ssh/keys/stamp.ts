import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { resolveHost } from '../config.ts';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { agentsAt, listAgent } from './agent-protocol.ts';
import { certificatePaths, keyPaths } from './key-paths.ts';

function changedAt(file: string): number | undefined {
  try {
    return fs.statSync(file).ctimeMs;
  } catch {
    return undefined;
  }
}

/** Changes when the account, a key file, a certificate or an agent's list does. It is made from nothing secret. */
export async function stampOfKeys(target: SshTarget, { sshConfig, ownKey }: ConnectOptions): Promise<string> {
  const settings = await resolveHost(target, sshConfig).catch(() => undefined);
  if (!settings) return '';
  const files = [...keyPaths(settings), ...certificatePaths(settings), ...(ownKey ? [ownKey] : [])];
  const held = await Promise.all(agentsAt(settings.agent).map(listAgent));
  // An agent's address may be new at every run, with the same keys behind it.
  const facts = [{ ...settings, agent: undefined }, files.map(changedAt), held];
  return createHash('sha256').update(JSON.stringify(facts)).digest('base64');
}
