import { statSync } from 'node:fs';

/**
 * Where the bytecode of `bundle` is, if this very Node made it. V8's own check is not enough: Node 20.19 accepts
 * what 20.20 made, and crashes. The program's size tells apart two builds of one version.
 */
export function bytecodeFile(bundle: string): string {
  const { version, platform, arch, execPath } = process;
  const size = statSync(execPath, { throwIfNoEntry: false })?.size;
  return `${bundle}.${version}-${platform}-${arch}-${size}.bytecode`;
}
