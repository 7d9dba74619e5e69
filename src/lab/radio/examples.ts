// Simulated scenes for training, reduced to the bursts that the detector finds in them and what each really was.
import { DRONE_LINKS, type RadioKind } from '../../core/radio.js';
import { type Burst, bandwidthOf, secondsOf } from '../../radio/burst.js';
import { type BlockResult, BurstFinder } from '../../radio/burst-finder.js';
import { CONTROL_LINKS } from '../../radio/groups.js';
import { Draws } from '../simulation/radio/draws.js';
import { drawScene, type RadioScene, simulateRadio, type TrueBurst } from '../simulation/radio/index.js';

export interface LabelledBlock {
  readonly timeSeconds: number;
  readonly bursts: readonly { readonly burst: Burst; readonly kind: RadioKind }[];
}

/** At 10 million a second. Faster scenes get more, but not in proportion. */
const SCENE_SAMPLES = [0.7e6, 9e6] as const;
const SHORT_SHARE = 0.55;
/** Control links vary most, and are known by their timing. */
const LONG_SCENE_LINKS = [...DRONE_LINKS, ...CONTROL_LINKS, 'fsk-control', 'fsk-control'] as const;
const SHORT_SCENE_LINKS = [...DRONE_LINKS, 'droneid'] as const;

/** Long scenes teach timing. Short ones are what people share: a few milliseconds, cut or spliced, mostly signal. */
export function trainingScene(seed: number, index: number): RadioScene {
  const draws = new Draws('training', seed, index, 2);
  const isShort = draws.chance(SHORT_SHARE);
  const kind = draws.chance(isShort ? 0.45 : 0.55)
    ? draws.pick(isShort ? SHORT_SCENE_LINKS : LONG_SCENE_LINKS)
    : undefined;
  const drone = kind && { kind, snrDb: draws.chance(0.55) ? draws.uniform(-4, 4) : draws.uniform(5, 40) };
  const scene = drawScene('training', draws.integer(2 ** 31), { seconds: 1, drone });
  const { rateHz, centreHz } = scene;
  if (!isShort) {
    // DroneID is brought closer together than it comes, or a scene would seldom hold any.
    const emitters = scene.emitters.map((each) =>
      each.kind === 'droneid' ? { ...each, longestGapSeconds: draws.logUniform(5e-3, 0.2) } : each,
    );
    return {
      ...scene,
      emitters,
      seconds: Math.min(2, (draws.logUniform(...SCENE_SAMPLES) * Math.sqrt(rateHz / 10e6)) / rateHz),
    };
  }
  const [first, ...others] = scene.emitters;
  const subject = first && {
    ...first,
    snrDb: drone?.snrDb ?? draws.uniform(0, 55),
    frequencyHz: draws.chance(0.5) ? centreHz : first.frequencyHz,
    longestGapSeconds: draws.chance(0.8) ? draws.logUniform(4e-6, 500e-6) : undefined,
  };
  // Whoever made the recording set the gain for its subject.
  const noiseDbfs = Math.min(scene.receiver.noiseDbfs, draws.uniform(-20, -4) - (subject?.snrDb ?? 0));
  const receiver = { ...scene.receiver, noiseDbfs, bits: noiseDbfs < -48 ? 16 : scene.receiver.bits };
  const emitters = [...(subject ? [subject] : []), ...others.filter(() => draws.chance(0.4))];
  return { ...scene, receiver, emitters, seconds: draws.logUniform(0.3e-3, 15e-3) };
}

export function labelledBlocks(scene: RadioScene): LabelledBlock[] {
  const finder = new BurstFinder(scene.rateHz, 0);
  const labelled: LabelledBlock[] = [];
  let truth: TrueBurst[] = [];
  const label = ({ timeSeconds, bursts }: BlockResult): void => {
    labelled.push({ timeSeconds, bursts: bursts.map((burst) => ({ burst, kind: kindOf(burst, truth) })) });
    truth = truth.filter(({ endSeconds }) => endSeconds > timeSeconds - 0.3);
  };
  for (const chunk of simulateRadio(scene)) {
    truth.push(...chunk.truth);
    finder.push(chunk).forEach(label);
  }
  finder.finish().blocks.forEach(label);
  return labelled;
}

/** The emitter that puts the most power into the burst's box, if that explains the burst. */
function kindOf(burst: Burst, truth: readonly TrueBurst[]): RadioKind {
  const powers = new Map<number, { kind: RadioKind; power: number; covered: number }>();
  for (const { emitter, kind, startSeconds, endSeconds, lowOffsetHz, highOffsetHz, snrDb } of truth) {
    const seconds = Math.min(endSeconds, burst.endSeconds) - Math.max(startSeconds, burst.startSeconds);
    if (seconds <= 0) continue;
    const sharedHz = Math.min(highOffsetHz, burst.highOffsetHz) - Math.max(lowOffsetHz, burst.lowOffsetHz);
    if (sharedHz <= 0) continue;
    const timeShare = seconds / secondsOf(burst);
    const power = (10 ** (snrDb / 10) * timeShare * sharedHz) / bandwidthOf(burst);
    const covered = timeShare * Math.min(1, (sharedHz + 5 * burst.binHz) / bandwidthOf(burst));
    const before = powers.get(emitter) ?? { power: 0, covered: 0 };
    powers.set(emitter, { kind, power: before.power + power, covered: before.covered + covered });
  }
  if (burst.modulation?.lines && [...powers.values()].some(({ kind }) => kind === 'fpv-video')) return 'fpv-video';
  const measured = 10 ** (burst.snrDb / 10);
  // A stronger burst that crosses the box was taken out first, so only those that fill much of it can be its cause.
  const causes = [...powers.values()].filter(
    ({ power, covered }) => covered > (burst.isSteady ? 0.45 : 0.25) && power > 0.1 * measured,
  );
  const mismatch = ({ power, covered }: { power: number; covered: number }): number =>
    (burst.isSteady && measured < 1 ? 0 : Math.abs(Math.log(power / measured))) - 2 * Math.min(1, covered);
  const kind = causes.sort((a, b) => mismatch(a) - mismatch(b))[0]?.kind ?? 'unknown';
  // Video is known by its lines. Whatever else is found in it is only a part of the picture.
  return kind === 'fpv-video' && !burst.modulation?.lines ? 'unknown' : kind;
}
