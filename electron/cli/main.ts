import { capHeapGrowth } from '../engine/heap.ts';
import { runProgram } from './program.ts';
import { EXIT } from './run.ts';

capHeapGrowth();

// A reader that leaves early, such as `head`, is no failure of the command.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = EXIT.failed;
});

void runProgram(process.argv.slice(2));
