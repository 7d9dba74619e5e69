// Weighs what the sensors of one scene report, on one clock, and hands the evidence to the incident engine.
import { InputError } from '../core/errors.js';
import {
  DEFAULT_MIN_SCORE,
  type Detection,
  type DroneEvidence,
  type Finding,
  type Health,
  type Incident,
  type Present,
  type RadioBurst,
  type RadioEmitter,
  type SoundWindow,
} from '../core/evidence.js';
import { ROTOR_SOUND } from '../core/sound.js';
import { Corroboration } from './corroboration.js';
import { IncidentEngine } from './incidents.js';
import type { FusionModel } from './model.js';
import { averageWithSound, heardAt, PUBLISHED_GAMMA } from './weighted-average.js';

export const FUSION_RECIPES = ['default', 'any-sensor', 'published'] as const;

export interface FusionSettings {
  /**
   * In each, any sensor can raise an alarm. The default adds cross-attention, which calibrates the score and, at a raised
   * sensitivity, lets sensors back one another up. The published average rescores boxes by sound, and can outvote a camera.
   */
  readonly fusion?: (typeof FUSION_RECIPES)[number] | undefined;
  /** The camera's weight in the published average, from 0 to 1. */
  readonly gamma?: number | undefined;
  /** From 0, for the fewest false alarms, to 1, for the fewest missed drones. */
  readonly sensitivity?: number | undefined;
  /** Detections under this score are left out. It has no effect on incidents. */
  readonly minScore?: number | undefined;
}

/** What one detector made of its latest input. */
export interface SensorStep extends Present {
  /** How far its source has been read, on the scene's clock. */
  readonly timeSeconds: number;
  readonly detections?: readonly Detection[];
  readonly windows?: readonly SoundWindow[];
  readonly bursts?: readonly RadioBurst[];
  readonly emitters?: readonly RadioEmitter[];
  readonly health: readonly Health[];
  /** The node that sent it. Faint cues back one another up only within a node. */
  readonly node?: string | undefined;
}

/** Detections come a second late, and are averaged with the sound of their own time. */
const WINDOWS_KEPT = 4;
/** The weakest class score that the average takes into account. */
export const WEAKEST_AVERAGED_SCORE = 0.01;

export function checkFusionSettings({ fusion = 'default', gamma, minScore, sensitivity }: FusionSettings): void {
  if (!FUSION_RECIPES.includes(fusion)) {
    throw new InputError(`there is no fusion "${fusion}"; choose from ${FUSION_RECIPES.join(', ')}`);
  }
  if (gamma !== undefined && fusion !== 'published') throw new InputError('gamma is for the published fusion only');
  for (const [name, value] of Object.entries({
    gamma,
    'the sensitivity': sensitivity,
    'the minimum score': minScore,
  })) {
    if (value !== undefined && !(value >= 0 && value <= 1)) throw new InputError(`${name} must be from 0 to 1`);
  }
}

/** The minimum score to run the camera with. */
export function cameraMinScore({ fusion, minScore = DEFAULT_MIN_SCORE }: FusionSettings): number {
  return fusion === 'published' ? Math.min(minScore, WEAKEST_AVERAGED_SCORE) : minScore;
}

export class Fusion {
  private readonly engine = new IncidentEngine();
  private windows: readonly SoundWindow[] = [];
  private readonly byNode = new Map<string | undefined, Corroboration>();

  /** `model` is called only when the network is needed, and then each time. */
  constructor(
    private readonly settings: FusionSettings,
    private readonly model: () => Promise<FusionModel>,
  ) {}

  /** The open incident as it stands. */
  get current(): Incident | undefined {
    return this.engine.current;
  }

  /** Takes up an incident that was stored, so that more evidence extends it. */
  resume(incident: Incident): void {
    this.engine.resume(incident);
  }

  /** Steps of all sensors must come in about the order of their times, and one at a time. */
  async advance(step: SensorStep): Promise<Finding[]> {
    const { timeSeconds, detections = [], windows = [], bursts = [], emitters = [], health, evidence } = step;
    const { fusion = 'default', gamma = PUBLISHED_GAMMA, minScore = DEFAULT_MIN_SCORE } = this.settings;
    if (windows.length > 0) this.windows = [...this.windows, ...windows].slice(-WINDOWS_KEPT);
    const together =
      fusion === 'default' ? await this.corroborationOf(step.node).advance(timeSeconds, step) : undefined;
    const weighed = [...evidence.flatMap((each) => this.withSound(each)), ...(together?.evidence ?? [])];
    return [
      ...(fusion === 'published' ? averageWithSound(detections, this.windows, gamma, minScore) : detections),
      ...windows,
      ...bursts,
      ...emitters,
      ...health,
      ...this.engine.advance(timeSeconds, weighed, weighed.length > 0 ? together?.score : undefined),
    ];
  }

  /** Ends the open incident, if there is one. */
  finish(): Finding[] {
    return this.engine.finish();
  }

  private corroborationOf(node: string | undefined): Corroboration {
    if (!this.byNode.has(node)) this.byNode.set(node, new Corroboration(this.model, this.settings.sensitivity));
    return this.byNode.get(node)!;
  }

  private withSound(evidence: DroneEvidence): DroneEvidence[] {
    const { fusion, gamma = PUBLISHED_GAMMA } = this.settings;
    const { sensor, score, timeSeconds } = evidence;
    const heard = sensor === 'audio' ? undefined : heardAt(this.windows, timeSeconds)?.drone;
    if (heard === undefined) return [evidence];
    // The average is of pictures and sound. A radio reaches far beyond a microphone, so quiet says nothing against it.
    if (fusion === 'published' && sensor !== 'rf' && gamma * score + (1 - gamma) * heard < DEFAULT_MIN_SCORE) return [];
    if (heard < DEFAULT_MIN_SCORE) return [evidence];
    // A sound too faint to raise the alarm alone still backs up a drone in view.
    // A window is held past its end, but the sound is credited only as far as it was heard.
    const heardSeconds = Math.min(timeSeconds, this.windows.at(-1)!.endSeconds);
    const sound = { sensor: 'audio', sinceSeconds: heardSeconds, timeSeconds: heardSeconds, score: heard } as const;
    return [evidence, { ...sound, description: ROTOR_SOUND }];
  }
}
