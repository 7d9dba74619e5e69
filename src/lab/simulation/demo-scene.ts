// One simulated flight, as each of the four sensors records it.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Point } from '../../core/box.js';
import type { Sensor } from '../../core/evidence.js';
import type { Chroma, Frame } from '../../core/frame.js';
import type { IqChunk } from '../../core/iq.js';
import { clamp } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { loudnessOf } from '../../core/sound.js';
import { explainWriteFailure } from '../../outputs/write-failure.js';
import { encode } from '../../sources/encode.js';
import { writeSigmf } from '../../sources/iq/write-sigmf.js';
import { writeVideo } from '../../sources/video.js';
import { DEMO_SCENE, type SkyScene, simulateSky } from './flight.js';
import { CLEAN_RECEIVER, simulateRadio } from './radio/index.js';
import { weather } from './sound/look-alikes.js';
import { multirotor } from './sound/rotors.js';
import { RATE_HZ, Synthesiser, swell } from './sound/synthesis.js';

/** The drone has climbed out of sight and earshot by the end. */
const FLIGHT = { startSeconds: 1, endSeconds: 12 };
const COLOUR_SCALE = 2;
const ROTOR_RPM = 6000;
const WIND_LOUDNESS = 0.01;

/** Gives the files that it wrote. */
export async function writeDemoScene(
  folder: string,
  seconds = DEMO_SCENE.seconds,
  signal?: AbortSignal,
): Promise<Record<Sensor, string>> {
  function* untilStopped<Item>(items: Iterable<Item>): Generator<Item, void> {
    for (const item of items) {
      signal?.throwIfAborted();
      yield item;
    }
  }
  const stem = join(folder, 'simulated-flight');
  const [thermal, visible, audio] = [`${stem}.mp4`, `${stem}-colour.mp4`, `${stem}.wav`];
  const colourScene = colourSceneOf(seconds);
  const wave = { input: ['-f', 'f32le', '-ar', `${RATE_HZ}`], output: ['-f', 'wav'] };
  try {
    await mkdir(folder, { recursive: true });
    await writeVideo(thermal, DEMO_SCENE, untilStopped(simulateSky({ ...DEMO_SCENE, seconds })));
    await writeVideo(visible, { ...colourScene, inColour: true }, untilStopped(tinted(colourScene)));
    await encode(audio, wave, [new Uint8Array(soundOf(seconds).buffer)]);
    const rf = await writeSigmf(stem, untilStopped(airOf(seconds)), { format: 'ci8', description: 'Simulated' });
    return { thermal, visible, audio, rf };
  } catch (error) {
    throw explainWriteFailure(error, folder);
  }
}

function colourSceneOf(seconds: number): SkyScene {
  const { width, height, flights } = DEMO_SCENE;
  const enlarged = flights.map((flight) => ({
    ...flight,
    spanPixels: COLOUR_SCALE * flight.spanPixels,
    path(timeSeconds: number): Point {
      const { x, y } = flight.path(timeSeconds)!;
      return { x: COLOUR_SCALE * x, y: COLOUR_SCALE * y };
    },
  }));
  const size = { width: COLOUR_SCALE * width, height: COLOUR_SCALE * height };
  return { ...DEMO_SCENE, ...size, seconds, sensor: 'visible', flights: enlarged };
}

/** A blue sky over green ground, which the first frame's brightness tells apart. */
function* tinted(scene: SkyScene): Generator<Frame, void> {
  let chroma: Chroma | undefined;
  for (const frame of simulateSky(scene)) {
    const { width, pixels } = frame;
    const plane = (sky: number, ground: number): Uint8Array =>
      Uint8Array.from({ length: pixels.length / 4 }, (_, at) => {
        const place = 2 * (at % (width / 2)) + 2 * width * Math.floor(at / (width / 2));
        return place > pixels.length / 2 && pixels[place]! < 130 ? ground : sky;
      });
    chroma ??= { blue: plane(148, 108), red: plane(110, 120) };
    yield { ...frame, chroma };
  }
}

function soundOf(seconds: number): Float32Array {
  const synth = new Synthesiser(new Random(DEMO_SCENE.seed), seconds);
  const { startSeconds, endSeconds } = FLIGHT;
  const nearness = synth.curve((now) => clamp(Math.min(now - startSeconds, endSeconds - now) / 3, 0, 1) ** 2);
  const [rotors, wind] = [swell(multirotor(synth, ROTOR_RPM), nearness), weather(synth)];
  const [rotorGain, windGain] = [(4 * WIND_LOUDNESS) / loudnessOf(rotors), WIND_LOUDNESS / loudnessOf(wind)];
  return rotors.map((sample, at) => rotorGain * sample + windGain * wind[at]!);
}

/** A narrow receiver on 868 MHz, which keeps the file small. The controller is on the air for the flight only. */
function* airOf(seconds: number): Generator<IqChunk, void> {
  const [rateHz, centreHz] = [2e6, 867e6];
  const meter = { kind: 'telemetry', snrDb: 20, frequencyHz: 867.4e6, seed: 1 } as const;
  const controller = { kind: 'lora-control', snrDb: 15, frequencyHz: centreHz, seed: 1 } as const;
  const edges = [0, FLIGHT.startSeconds, FLIGHT.endSeconds, Infinity].map((edge) => Math.min(edge, seconds));
  for (const [part, emitters] of [[meter], [meter, controller], [meter]].entries()) {
    const startSeconds = edges[part]!;
    const receiver = { ...CLEAN_RECEIVER, noiseDbfs: -30 };
    const scene = { split: 'held-out', seed: part, rateHz, centreHz, receiver, emitters } as const;
    for (const chunk of simulateRadio({ ...scene, seconds: edges[part + 1]! - startSeconds }))
      yield { ...chunk, timeSeconds: startSeconds + chunk.timeSeconds, continues: true };
  }
}
