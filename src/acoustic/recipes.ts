import { defaultFrontEnd, type FrontEnd, publishedFrontEnd, type ZScore } from './features.js';

/** How a model's network is fed, and how its answers become decisions. A model file names its recipe. */
export interface SoundRecipe {
  /** From the model's `preprocessing`. */
  readonly frontEnd: (preprocessing: Partial<ZScore>) => FrontEnd;
  /** How often the latest second is classified. Each such answer is a "look". */
  readonly looksPerSecond: number;
  /** How much of the score so far outlasts each look. Raising it steadies the scores, and slows them. */
  readonly memory: number;
  /** A drone is heard when its log-odds average `alarmLogOdds` over this many looks. */
  readonly alarmLooks: number;
  /** Raising it costs distant drones; lowering it lets engines and insects through. */
  readonly alarmLogOdds: number;
}

export const SOUND_RECIPES = {
  default: { frontEnd: defaultFrontEnd, looksPerSecond: 2, memory: 0.85, alarmLooks: 6, alarmLogOdds: 1 },
  published: {
    frontEnd: ({ mean = 0, deviation = 1 }) => publishedFrontEnd({ mean, deviation }),
    looksPerSecond: 1,
    memory: 0,
    alarmLooks: 3,
    alarmLogOdds: 1.5,
  },
} as const satisfies Record<string, SoundRecipe>;

export type SoundRecipeName = keyof typeof SOUND_RECIPES;

export function isSoundRecipeName(name: string): name is SoundRecipeName {
  return Object.hasOwn(SOUND_RECIPES, name);
}
