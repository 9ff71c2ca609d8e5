import { lutimesSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as contents from './contents.ts';
import { frame, texture } from './pictures.ts';
import { Random } from './random.ts';

const SEQUENCES = {
  sq010_harbour: 'Dusk. The boats come in, all but one.',
  sq020_storm: 'The wind turns. The lighthouse keeper counts the seconds between flashes.',
  sq030_rescue: 'Six oars against the swell, and a lantern held high.',
  sq040_dawn: 'Flat water. Two boats, one towing the other.',
};
const ASSETS = {
  characters: ['keeper', 'skipper', 'deckhand', 'gull'],
  props: ['lantern', 'oar', 'rope', 'buoy'],
  sets: ['lighthouse', 'pier', 'boathouse', 'reef'],
};
const SHOTS_IN_A_SEQUENCE = 6;
const PREVIEW_FRAMES = 4;
const DAY_SECONDS = 86_400;

export const AUTOSAVES = 'editorial/autosave';

export const SHOTS = Object.keys(SEQUENCES).flatMap((sequence) =>
  Array.from({ length: SHOTS_IN_A_SEQUENCE }, (_, index) => `sequences/${sequence}/sh0${index + 1}0`),
);

type File = [path: string, content: string | Buffer];

export function cutList(random: Random): string {
  return SHOTS.map((shot) => `${shot} 1001-${random.between(1040, 1120)}\n`).join('');
}

function* shotFiles(shot: string): Generator<File> {
  const random = new Random(shot);
  yield [`${shot}/notes.md`, `# Review notes\n\n${contents.remarks(random, 4)}`];
  yield [`${shot}/camera.csv`, contents.cameraPath(random)];
  yield [`${shot}/lighting.usda`, `#usda 1.0\n${contents.lights(random, random.between(6, 14))}`];
  yield [`${shot}/animation/blocking.anim`, contents.keyframes(random, random.between(40, 80))];
  yield [`${shot}/animation/polish.anim`, contents.keyframes(random, random.between(100, 200))];
  yield [`${shot}/cache/spray.points`, contents.particles(random, random.between(3000, 9000))];
  for (let index = 0; index < PREVIEW_FRAMES; index++) {
    yield [`${shot}/preview/frame.${1001 + index * 24}.png`, frame(random)];
  }
}

function* assetFiles(folder: string, name: string): Generator<File> {
  const random = new Random(folder);
  yield [`${folder}/${name}.obj`, contents.mesh(random)];
  yield [`${folder}/${name}.mtl`, contents.material(name, random)];
  for (const map of ['colour', 'roughness', 'normal']) {
    yield [`${folder}/textures/${name}_${map}.png`, texture(random)];
  }
}

function* filmFiles(): Generator<File> {
  yield ['README.md', '# The Last Boat Home\n\nA generated film project for practising with Lifeboat.\n'];
  yield ['scripts/list_caches.sh', contents.script('Lists the simulation caches.', '*.points')];
  yield ['scripts/list_previews.sh', contents.script('Lists the preview frames.', 'frame.*.png')];
  yield ['scripts/list_models.sh', contents.script('Lists the models.', '*.obj')];
  yield ['editorial/rough cut.txt', cutList(new Random('rough cut'))];
  yield [`${AUTOSAVES}/cut_000.txt`, cutList(new Random('autosave'))];
  for (const [sequence, action] of Object.entries(SEQUENCES)) {
    yield [`screenplay/${sequence}.fountain`, contents.scene(sequence.replace(/.*_/, ''), action)];
  }
  for (const shot of SHOTS) yield* shotFiles(shot);
  for (const [kind, names] of Object.entries(ASSETS)) {
    for (const name of names) yield* assetFiles(`assets/${kind}/${name}`, name);
  }
}

/** Writes a short film's project, as it stands after three months' work. */
export function generateFilm(tree: string): void {
  mkdirSync(join(tree, 'deliveries'), { recursive: true });
  for (const [path, content] of filmFiles()) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), content, { mode: path.endsWith('.sh') ? 0o755 : 0o644 });
  }
  try {
    symlinkSync('rough cut.txt', join(tree, 'editorial/latest.txt'));
  } catch (error) {
    // Windows without developer mode, and disks such as exFAT, have no symbolic links.
    if (!['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? ''))
      throw error;
  }

  const random = new Random('dates');
  const now = Math.floor(Date.now() / 1000);
  for (const path of readdirSync(tree, { recursive: true, encoding: 'utf8' })) {
    const date = now - random.between(2 * DAY_SECONDS, 90 * DAY_SECONDS);
    lutimesSync(join(tree, path), date, date);
  }
}
