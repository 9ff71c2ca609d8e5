// A project's own files can be a few in a hundred, beside what its tools install and build. Losing every one of
// them would reach no share of the whole, so they are also judged by themselves. Pure.
import type { GuardLimits } from '../mirror/settings.ts';
import type { BytePath } from '../tree/names.ts';

/** Names that mean nothing else, so that it is safe to suggest not guarding them. */
const PACKAGES = 'node_modules|bower_components|site-packages|__pycache__';
/** A project that keeps real work under one of these still has it guarded, as part of the whole. */
const OTHERS = [
  String.raw`\.(?:git|[\w-]*cache|angular|gradle|next|nuxt|svelte-kit|terraform|tox|turbo|venv|yarn)`,
  'build|coverage|dist|target|vendor',
].join('|');

const IN_PACKAGES = new RegExp(`(?:^|/)(${PACKAGES})/`);
const MADE_BY_TOOLS = new RegExp(`(?:^|/)(?:${PACKAGES}|${OTHERS})/`);

export const OWN_WORK_ONLY = "That counts the project's own files, not packages, build output or .git.";

export const isOwnWork = (path: BytePath, isFolder = false): boolean =>
  !MADE_BY_TOOLS.test(isFolder ? `${path}/` : path);

/** The name of the outermost folder of installed packages that a file is in. */
export const packagesFolderOf = (path: BytePath): string | undefined => IN_PACKAGES.exec(path)?.[1];

/** A change of branch easily removes a tenth of a project's own files, so only losing most of them holds. */
export const ownWorkLimits = (limits: GuardLimits): GuardLimits => ({
  ...limits,
  goneFiles: Infinity,
  goneBytes: Infinity,
});
