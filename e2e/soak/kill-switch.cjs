// Loaded into a command. It sends itself SIGKILL just before its Nth change to a disk, so a seed picks the moment.
const fs = process.getBuiltinModule('fs');

let left = Number(process.env.SOAK_KILL_AT);

for (const change of 'write ftruncate mkdir rmdir unlink rename link symlink chmod lutimes fsync'.split(
  ' ',
)) {
  const original = fs[`${change}Sync`];
  fs[`${change}Sync`] = (...args) => {
    if (left-- === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
