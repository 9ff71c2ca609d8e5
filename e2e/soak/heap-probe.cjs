// Loaded into the service. It answers each message with the size of the heap.
process.on('message', () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send(heapUsed + external);
});
// The channel must not be what keeps the service running.
process.channel?.unref();
