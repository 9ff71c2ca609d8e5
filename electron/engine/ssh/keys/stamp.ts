import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { planRoute } from '../route/plan.ts';
import { agentsAt, listAgent } from './agent-protocol.ts';
import { certificatePaths, keyPaths } from './key-paths.ts';

function changedAt(file: string): number | undefined {
  try {
    return fs.statSync(file).ctimeMs;
  } catch {
    return undefined;
  }
}

/** Changes when an account, a key file, a certificate or an agent's list does, at any host of the route. It holds no secret. */
export async function stampOfKeys(target: SshTarget, options: ConnectOptions): Promise<string> {
  const route = await planRoute(target, options).catch(() => undefined);
  if (!route) return '';
  const facts = [...route.jumps, route.destination].map(async (settings) => {
    const files = [...keyPaths(settings), ...certificatePaths(settings), options.ownKey ?? ''];
    const held = await Promise.all(agentsAt(settings.agent).map(listAgent));
    // An agent's address may be new at every run, with the same keys behind it.
    return [{ ...settings, agent: undefined }, files.map(changedAt), held];
  });
  return createHash('sha256')
    .update(JSON.stringify(await Promise.all(facts)))
    .digest('base64');
}
