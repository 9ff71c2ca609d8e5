import { HELPER } from '../remote/helper/launch.ts';
import confined from './confined.py?raw';

const DOCSTRING = /^"""[^]*?"""\n/;
const IMPORTS = /^from helper import \([^)]*\)\n/m;

/** helper.py between the docstring and the rest of confined.py, without the last lines that would start it. */
export const CONFINED_HELPER = [
  DOCSTRING.exec(confined)?.[0],
  HELPER.slice(0, HELPER.lastIndexOf("if __name__ == '__main__':")).replace(DOCSTRING, ''),
  confined.replace(DOCSTRING, '').replace(IMPORTS, ''),
].join('');
