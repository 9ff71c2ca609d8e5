import type { SETUP_INPUTS } from '#shared/api/setup.ts';
import { hasCode } from '#shared/errors.ts';
import type { Origin } from '../../engine/seed/places.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { keyring } from '../secrets/keyring.ts';
import type { Questions } from '../secrets/questions.ts';
import type { Setup } from '../setup.ts';
import { typedPath } from '../typed-path.ts';

export function setupHandlers(
  setup: Setup,
  questions: Questions,
  jobs: Jobs,
): Pick<Handlers, keyof typeof SETUP_INPUTS> {
  const fullFolder = (folder: string): string => typedPath(folder, 'folder-unusable');
  const fullSeed = (seed: Origin | undefined): Origin | undefined =>
    seed && { ...seed, folder: typedPath(seed.folder, 'seed-unusable') };

  return {
    beginSetup: ({ setupId, sshConfig, ...destination }) =>
      setup.begin(setupId, {
        ...destination,
        sshConfig: sshConfig && typedPath(sshConfig, 'bad-ssh-config'),
      }),
    browseServer: ({ setupId, ...input }) => setup.run(setupId, 'browseServer', input),
    scanSource: ({ setupId, ...input }) => setup.run(setupId, 'scanSource', input),
    countScanned: ({ setupId }) => setup.countScanned(setupId),
    outlineSource: ({ setupId, ...input }) => setup.run(setupId, 'outlineSource', input),
    checkPlace: ({ setupId, folder, seed, ...wanted }) =>
      setup.run(setupId, 'checkPlace', { ...wanted, folder: fullFolder(folder), seed: fullSeed(seed) }),
    measureLink: ({ setupId, ...input }) => setup.run(setupId, 'measureLink', input),
    async finishSetup({ setupId, folder, seed, ...wanted }) {
      const status = await setup.run(setupId, 'addVisited', {
        ...wanted,
        folder: fullFolder(folder),
        seed: fullSeed(seed),
      });
      const { name } = status;
      // The first sync takes over the connection, so that even a one-time code is asked once.
      const thread = setup.release(setupId);
      if (!thread) return status;
      try {
        jobs.start(name, 'sync', (context) =>
          thread.run('syncVisited', { name }, context).finally(() => thread.close()),
        );
      } catch (error) {
        await thread.close();
        // The schedule got there first.
        if (!hasCode(error, 'busy')) throw error;
      }
      return status;
    },
    async endSetup({ setupId }) {
      await setup.end(setupId);
      return null;
    },
    answerQuestion({ id, answer, keep }) {
      questions.answer(id, answer, keep);
      return null;
    },
    forgetSecrets() {
      keyring.forgetAll();
      return null;
    },
  };
}
