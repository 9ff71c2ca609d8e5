const ANY_REMEDY = 'Try again. If it still fails, send the support report to whoever runs the server.';

const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A failure's message is its cause, a semicolon, and the next step. One in quotes or brackets is somebody else's. */
export function causeAndRemedy(message: string): { detail: string; remedy: string } {
  const masked = message.replace(/"[^"]*"|\([^)]*\)/g, (quoted) => '_'.repeat(quoted.length));
  const at = masked.indexOf('; ');
  if (at < 0) return { detail: message, remedy: ANY_REMEDY };
  return { detail: `${message.slice(0, at)}.`, remedy: sentence(message.slice(at + 2)) };
}
