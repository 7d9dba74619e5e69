import type { Command } from 'commander';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('simulate a thermal video of a drone and a bird, and run detect on it')
    .option('--out <folder>', 'where the video and the results go', 'lapwing-demo')
    .action(demo);
}

async function demo({ out }: { readonly out: string }): Promise<void> {
  const { mkdir } = await import('node:fs/promises');
  const { join } = await import('node:path');
  const { DEMO_SCENE, simulateSky } = await import('../lab/simulation/flight.js');
  const { explainWriteFailure } = await import('../outputs/write-failure.js');
  const { writeVideo } = await import('../sources/video.js');
  const { printDetections } = await import('./print-detections.js');
  const video = join(out, 'simulated-flight.mp4');
  await mkdir(out, { recursive: true }).catch((error) => {
    throw explainWriteFailure(error, out);
  });
  await writeVideo(video, DEMO_SCENE, simulateSky(DEMO_SCENE));
  console.log(`Wrote a simulated flight. Running: lapwing detect --thermal ${video} --out ${out}\n`);
  await printDetections([video], { sensor: 'thermal', out });
}
