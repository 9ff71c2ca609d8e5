// Runs the SFTP server that is named, and has it answer each read with an odd fraction of what was asked for.
import { spawn } from 'node:child_process';

const READ = 5;
const server = spawn(process.argv[2], { stdio: ['pipe', 'inherit', 'inherit'] });
let held = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  held = Buffer.concat([held, chunk]);
  for (let end; held.length >= 4 && held.length >= (end = 4 + held.readUInt32BE());) {
    if (held[4] === READ)
      held.writeUInt32BE(Math.min(4999, Math.ceil(held.readUInt32BE(end - 4) / 2)), end - 4);
    server.stdin.write(held.subarray(0, end));
    held = held.subarray(end);
  }
}
server.stdin.end();
