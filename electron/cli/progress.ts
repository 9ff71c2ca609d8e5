import { formatBytes, formatCount, formatDuration, plural, printable } from '#shared/format.ts';
import { PHASE_LABELS, type Progress } from '#shared/progress.ts';

/** With line wrap off, a long line or a wide character cannot leave rows behind. */
const ANSI = { clearLine: '\r\x1b[2K', wrapOff: '\x1b[?7l', wrapOn: '\x1b[?7h' };

export function describeProgress(progress: Progress): string {
  const { phase, files, totalFiles, bytes, totalBytes, bytesPerSecond, secondsLeft, wireBytes, currentPath } =
    progress;
  const parts: (string | false)[] = [
    PHASE_LABELS[phase],
    totalFiles ? `${formatCount(files)}/${plural(totalFiles, 'file')}` : files > 0 && plural(files, 'file'),
    totalBytes
      ? `${formatBytes(bytes)}/${formatBytes(totalBytes)}`
      : wireBytes > 0 && `${formatBytes(wireBytes)} on the wire`,
    bytesPerSecond > 0 && `${formatBytes(bytesPerSecond)}/s`,
    Boolean(secondsLeft) && `${formatDuration(secondsLeft ?? 0)} left`,
    currentPath !== null && printable(currentPath),
  ];
  return parts.filter(Boolean).join('  ');
}

/** One line of a terminal, rewritten as the work goes on. */
export class ProgressLine {
  private shown = false;
  private hidden = false;

  constructor(private readonly terminal: NodeJS.WriteStream) {}

  show(progress: Progress): void {
    if (this.hidden) return;
    const text = describeProgress(progress).slice(0, (this.terminal.columns || 80) - 1);
    this.terminal.write(ANSI.clearLine + ANSI.wrapOff + text + ANSI.wrapOn);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) this.terminal.write(ANSI.clearLine);
    this.shown = false;
  }

  async without<Result>(asking: () => Promise<Result>): Promise<Result> {
    this.clear();
    this.hidden = true;
    return asking().finally(() => (this.hidden = false));
  }
}
