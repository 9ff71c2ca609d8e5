import { listHosts } from '../../engine/ssh/config.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { typedPath } from '../typed-path.ts';

function configPath(sshConfig: string | undefined): string | undefined {
  return sshConfig === undefined ? undefined : typedPath(sshConfig, 'bad-ssh-config');
}

export function openHandlers(jobs: Jobs): Pick<Handlers, 'listHosts' | 'openMirror'> {
  return {
    listHosts: ({ sshConfig }) => listHosts(configPath(sshConfig)),
    openMirror({ folder, name, sshConfig }) {
      const wanted = { name, folder: typedPath(folder, 'folder-unusable'), sshConfig: configPath(sshConfig) };
      return jobs.runTask('open', wanted);
    },
  };
}
