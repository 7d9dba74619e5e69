// A user's program that works through the library. Plain JavaScript, so that no compiler is timed with it.
const TASKS = {
  async detect(inputs, options) {
    const { detectAll } = await import('lapwing');
    for await (const { type, message, durationSeconds } of detectAll(inputs, options)) {
      if (type === 'error') throw new Error(message);
      if (type === 'summary') console.log(JSON.stringify({ type, duration: durationSeconds }));
    }
  },
  async evaluate(dataset) {
    const { evaluateCamera, loadDataset } = await import('lapwing/lab');
    await evaluateCamera(await loadDataset(dataset));
  },
  async train(dataset, options) {
    const { loadSounds, trainSound } = await import('lapwing/lab');
    await trainSound(loadSounds(dataset), options);
  },
};

await TASKS[process.argv[2]](...JSON.parse(process.argv[3]));
