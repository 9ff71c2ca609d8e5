// `npm run package`: builds this system's installers into release/. It uploads nothing.
import { build, fail, installModules, ROOT } from './steps.mjs';

// A workflow passes a secret that was never set as an empty one, which electron-builder takes for a certificate.
for (const [name, value] of Object.entries(process.env)) {
  if (value === '') Reflect.deleteProperty(process.env, name);
}

await installModules();
const builder = await import('electron-builder');
const { configuration } = await import('./installers/config.mjs');
try {
  const config = configuration(process.platform, process.env);
  await build();
  await builder.build({ projectDir: ROOT, config, publish: 'never' });
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
