// ssh starts this to ask a question (as SSH_ASKPASS) or to reach a jump host (as ProxyCommand).
// Either way it only passes bytes to and from Lifeboat, so no secret is in an argument, a variable or a file.

// Preloaded, as on Windows, it must read its arguments from before Node took the first for a script's path.
const isPreloaded = require.main !== module;
const words = isPreloaded ? process.report.getReport().header.commandLine.slice(1) : process.argv.slice(2);
const isRelay = words.length === 2 && words[0] === 'lifeboat-relay';

if (isRelay || words.length === 1) {
  if (isPreloaded) module.constructor.runMain = () => undefined;
  const socket = module.require('node:net').connect(process.env.LIFEBOAT_BRIDGE);
  const style = process.env.SSH_ASKPASS_PROMPT ?? '';
  socket.write(`${JSON.stringify(isRelay ? { isRelay } : { prompt: words[0], style })}\n`);
  // ssh takes a failure for "no answer".
  process.exitCode = 1;
  socket.once('data', () => (process.exitCode = 0)).pipe(process.stdout);
  socket.on('error', () => undefined).on('close', () => isRelay && process.stdin.destroy());
  if (isRelay) process.stdin.pipe(socket);
}
