import { HELPER } from '../../remote/helper/launch.ts';
import writer from './writer.py?raw';

/** helper.py without its last lines, which would start it, and writer.py without its import of helper.py. */
export const WRITER =
  HELPER.slice(0, HELPER.lastIndexOf("if __name__ == '__main__':")) +
  writer.replace(/^from helper import \([^)]*\)/m, '');
