import path from 'node:path';
import { userSshFolder } from '../config-file.ts';
import type { HostSettings } from '../config.ts';

const DEFAULT_NAMES = ['id_ed25519', 'id_ecdsa', 'id_rsa', 'id_ed25519_sk', 'id_ecdsa_sk'];

export function keyPaths({ identityFiles }: HostSettings): string[] {
  return identityFiles ?? DEFAULT_NAMES.map((name) => path.join(userSshFolder(), name));
}

/** As with ssh, naming a certificate ends the search beside the keys. */
export function certificatePaths(settings: HostSettings): string[] {
  const named = settings.certificateFiles;
  return named.length > 0 ? named : keyPaths(settings).map((file) => `${file}-cert.pub`);
}
