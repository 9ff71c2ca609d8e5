// A confined key on the kind of account that an administrator would give it.
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { putReport } from '../../electron/engine/fleet/put.ts';
import * as engine from '../../electron/engine/index.ts';
import { connectOptionsFor } from '../../electron/engine/reach/own-files.ts';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { ANN, withAccounts } from '../restore/accounts.ts';
import { useSite } from '../rig/mirror.ts';
import { read } from '../rig/scene.ts';
import { confinedLaptop } from './laptop.ts';

const { site } = useSite();
let stop: () => Promise<void>;
beforeAll(async () => void (stop = await withAccounts(site())));
afterAll(() => stop());

test.each(['tcsh', 'fish'])(
  'on an ordinary account under %s, it syncs and reports, and runs nothing',
  async (shell) => {
    const passwd = site().at('accounts/passwd');
    fs.writeFileSync(
      passwd,
      fs.readFileSync(passwd, 'utf8').replace(/^(ann:.*:).*$/m, `$1/usr/bin/${shell}`),
    );
    const { at, home, tree, fleet, sshConfig, plain } = await confinedLaptop(site(), {
      folder: `it's $a film!`,
    });
    fs.mkdirSync(fleet);
    fs.chownSync(fleet, ANN, ANN);

    await engine.addMirror(
      { name: 'film', source: `ann@crew:${tree}`, folder: at('copy'), sshConfig },
      { home },
    );
    await engine.syncMirror('film', {}, { home });
    expect(read(at('copy/current'), 'shots/one')).toBe('a take');

    const connection = await connect(
      { host: 'crew', user: 'ann' },
      { ...connectOptionsFor(home), sshConfig },
    );
    await putReport(connection, fleet, 'ann', '{}').finally(() => connection.close());
    expect((await plain('ssh', ['ann@crew', `touch ${fleet}/ran`])).code).toBe(77);
    expect([fs.readdirSync(fleet), fs.statSync(`${fleet}/ann.json`).uid]).toEqual([['ann.json'], ANN]);
  },
);
