// The two promises to later releases. The suites share one file, since loading the whole program is their main cost.
import { afterEach, describe, vi } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { fixtureSuite } from './fixture.suite.ts';
import { helpSuite } from './help.suite.ts';
import { interfaceSuite } from './interface.suite.ts';
import { recoverSuite } from './recover.suite.ts';

const { site } = useSite();
afterEach(() => void vi.unstubAllEnvs());

describe('what 0.1.0 stored', () => fixtureSuite(site));
describe('recover.py', () => recoverSuite(site));
describe('the interface', () => interfaceSuite(site));
describe('the examples', () => helpSuite(site));
