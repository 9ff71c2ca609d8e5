import os from 'node:os';
import { expect, test } from 'vitest';
import { parsePolicy } from './parse.ts';

const FILM = '[[mirror]]\nname = "film"\nsource = "studio:/film"\nfolder = "~/film"\n';
const SECOND = FILM.replaceAll('film', 'sound');
const read = (text: string) => parsePolicy({ file: '/it/p.toml', scope: 'user', text });
const withFolder = (folder: string) => FILM.replace('"~/film"', () => folder);

function messageOf(text: string) {
  try {
    return `accepted ${read(text).file}`;
  } catch (error) {
    expect(error.code).toBe('bad-policy');
    return error.message;
  }
}

test.each([
  [`${FILM}${SECOND}stale_aftr = "2d"`, /line 9, mirror.stale_aftr: .*did you mean stale_after\?/],
  [`${FILM}stale-after = "2d"`, /line 5.*did you mean stale_after\?/],
  [`${FILM}excludes = []`, /did you mean exclude\?/],
  [FILM.replace('mirror', 'mirrors'), /line 1, mirrors: .*did you mean mirror\?/],
  [FILM.replace('[[mirror]]', '[mirror]'), /line 1, mirror: .*double brackets/],
  [`${FILM}${SECOND}[mirror.guard]\n\ngone_fils = 3`, /line 11, mirror.guard.gone_fils: .*gone_files\?/],
  [`${FILM}guard.gone_share = "300%"`, /line 5, mirror.guard.gone_share: .*up to 100%/],
  [`${FILM}guard = { gone_files = 0 }`, /line 5, mirror.guard.gone_files: /],
  [`${FILM}[mirror.retention]`, /line 5.*did you mean keep\?/],
  [`${FILM}gone_files = 3`, /belongs under \[mirror.guard\]/],
  [`${FILM}paused = true`, /line 5, mirror.paused: .*before the first table/],
  ['every = "1h"', /line 1, every: .*\[defaults\]/],
  [
    `${FILM}exclude = [\n"a=[", # ]\n'''\n[[mirror]]''',\n]\nevery = 60`,
    /line 10, mirror.every: .*in quotes/,
  ],
  [`${FILM}every = "soon"`, /line 5, mirror.every: "soon" is not a value/],
  [`${FILM}every = "900d"`, /line 5, mirror.every: .*out of range/],
  [`${FILM}locked = ["gaurd"]`, /line 5, mirror.locked: .*did you mean guard\?/],
  [`${FILM}exclude = ["./tmp"]`, /line 5, mirror.exclude: .*dot folder/],
  [`${FILM}\n[[mirror]]\nname = "b"\nfolder = "/b"`, /line 6, mirror.source: It is missing/],
  [`${FILM}${FILM.replace('"film"', '"FILM"')}`, /line 6, mirror.name: An earlier mirror/],
  [`${FILM}name = "again"`, /line 5 is not TOML, at name; .*already given/],
  [withFolder('“~/film”'), /line 4 is not TOML, at folder; .*curly quotes/],
  [withFolder('"C:\\Users\\ann"'), /line 4 is not TOML, at folder; .*single quotes/],
  [withFolder('"~\\new\\film"'), /line 4, mirror.folder: .*single quotes/],
  [withFolder("'D:\\film'"), /line 4, mirror.folder: .*not a full path on this system/],
  [withFolder('"film"'), /line 4, mirror.folder: .*not a full path/],
  [withFolder('"/data/$USER"'), /\$USER is not filled in/],
  [withFolder('"/data/{usr}"'), /\{usr\} is not filled in/],
  ['paused = True', /line 1 is not TOML, at paused; write true or false/],
  ['machine = "../other"', /line 1, machine: /],
  ['fleet = "/srv/fleet"', /line 1, fleet: /],
  ['min_copies = 0', /line 1, min_copies: It must be at least 1/],
  ['[host_keys]\nstudio = "SHA256:short"', /line 2, host_keys.studio: /],
  ['[host_keys]\nstudio = []', /line 2, host_keys.studio: /],
  [`[host_keys]\n"*.lan" = "SHA256:${'A'.repeat(43)}"`, /line 2, .*no pattern/],
  [`[host_keys]\nstudio.lan = "SHA256:${'A'.repeat(43)}"`, /line 2, .*name with dots in quotes/],
  [FILM.repeat(201), /line 801.*at most 200 mirrors/],
])('a fault is named with its line and key (%#)', (text, expected) =>
  expect(messageOf(text)).toMatch(expected),
);

test('every fault is named, in order', () => {
  const lines = messageOf(`${FILM}limit = "fast"\nevery = "soon"`).split('\n');
  expect(lines.map((line) => /line \d+, [\w.]+/.exec(line)?.[0])).toEqual([
    'line 5, mirror.limit',
    'line 6, mirror.every',
  ]);
});

test.each([
  'webhook = https://hooks.invalid/PLANTED',
  'webhook = "hooks.invalid/PLANTED"',
  'webhook = "https://PLANTED hooks"',
  'webhook = ["https://hooks.invalid/PLANTED"]',
  'webhook = "https://hooks.invalid/PLANTED"\nevery = soon',
  'webhok = "https://hooks.invalid/PLANTED"',
  'every = "https://hooks.invalid/PLANTED"',
  'transport = "https://hooks.invalid/PLANTED"',
  '"https://hooks.invalid/PLANTED" = true',
])('no error quotes an alert address: %s', (line) => {
  expect(messageOf(FILM + line)).toMatch(/line [56]/);
  expect(messageOf(FILM + line)).not.toMatch(/PLANTED/i);
});

test('paths take ~, names and either slash, and ssh_config may sit beside the policy', () => {
  const { machine, sshConfig, mirrors } = read(
    `machine = "lap-{user}"\nssh_config = "ssh"\n${withFolder("'~\\M\\{machine}/{user}'")}heartbeat = "https://b.invalid/{machine}"`,
  );
  const { username } = os.userInfo();
  expect([machine, sshConfig]).toEqual([`lap-${username}`, '/it/ssh']);
  expect(mirrors[0].folder).toBe(`${os.homedir()}/M/lap-${username}/${username}`);
  expect(mirrors[0].values).toMatchObject({
    'ssh-config': '/it/ssh',
    heartbeat: `https://b.invalid/${machine}`,
  });
});

test("a mirror's values win over the defaults, its locks add to them, and a bare lock holds the default", () => {
  const [{ values, locked }] = read(
    `[defaults]\nevery = "2h"\nlimit = "1M"\nlocked = ["every"]\n${FILM}every = "60m"\nlocked = ["keep.daily_days"]`,
  ).mirrors;
  expect(locked).toEqual(['source', 'every', 'keep.daily-days']);
  expect(values).toEqual({ source: 'studio:/film', every: '1h', limit: '1M', 'keep.daily-days': '30' });
});
