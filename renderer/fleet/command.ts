/** A report's text enters a command only if sh, cmd and PowerShell all take it as one plain word. */
function word(text: string, placeholder: string): string {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u.test(text)) return placeholder;
  return text.includes(' ') ? `"${text}"` : text;
}

/** The target is never filled in: a forged report could name any server as its source. */
export function restoreCommand(mirror: string, snapshot: string): string {
  return `lifeboat restore ${word(mirror, 'NAME')} TARGET --at ${word(snapshot, 'SNAPSHOT')}`;
}
