// Loaded into the process of an analysis, so that it ends with the station, even one that was killed.
const stop = (): boolean => process.kill(process.pid, 'SIGTERM');
if (process.connected === false) stop();
process.once('disconnect', stop);
process.channel?.unref();
