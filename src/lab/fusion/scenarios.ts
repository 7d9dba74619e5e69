// Timelines constructed from test recordings and simulated radio. No two sensors in one saw the same flight.
import { InputError } from '../../core/errors.js';
import type { CameraClass, CameraSensor } from '../../core/evidence.js';
import { Random } from '../../core/random.js';
import type { SoundClass } from '../../core/sound.js';
import { readSamples } from '../acoustic/library.js';
import { RATE_HZ } from '../simulation/sound/synthesis.js';
import type { Footage } from './footage.js';
import { NIGHT } from './haze.js';
import type { Timeline } from './score-timelines.js';
import type { RadioWishes, Scripts } from './scripts.js';
import { type Part, type Script, type TapingOptions, tapeAll } from './takes.js';

type Sight = CameraClass | 'bird or airplane';

interface Scenario {
  readonly name: string;
  readonly seen: Sight;
  readonly heard: SoundClass;
  readonly air: keyof typeof AIR;
  readonly isDark?: boolean;
  readonly isWindy?: boolean;
  /** When each sensor picks the drone up. The thermal camera dies before the last of them does. */
  readonly relay?: Readonly<Record<'visible' | 'audio' | 'rf' | 'thermalDies', number>>;
}

const TIMELINE_SECONDS = 10;
const LINK_SECONDS = 5;
const WIND_DB = 6;
const AIR = {
  link: { seconds: LINK_SECONDS, snrDb: [0, 15] },
  'far link': { seconds: LINK_SECONDS, snrDb: [-8, 2] },
  'link in a crowd': { seconds: LINK_SECONDS, snrDb: [0, 15], isBusy: true },
  ordinary: { seconds: TIMELINE_SECONDS },
  crowd: { seconds: TIMELINE_SECONDS, isBusy: true },
} as const satisfies Record<string, Omit<RadioWishes, 'split' | 'seed'>>;

const FLIGHT = { seen: 'drone', heard: 'drone', air: 'link' } as const;
const NO_FLIGHT = { seen: 'bird or airplane', heard: 'background', air: 'ordinary' } as const;
const SCENARIOS: readonly Scenario[] = [
  { ...FLIGHT, name: 'All sensors agree' },
  { ...FLIGHT, name: 'Seen, too far to hear', heard: 'background', air: 'far link' },
  { ...FLIGHT, name: 'Heard, out of view', seen: 'airplane' },
  { ...FLIGHT, name: 'Radio silent', air: 'ordinary' },
  { ...FLIGHT, name: 'Bird in view, drone heard', seen: 'bird', air: 'ordinary' },
  { ...FLIGHT, name: 'Busy Wi-Fi', air: 'link in a crowd' },
  { ...FLIGHT, name: 'Darkness', isDark: true },
  { ...FLIGHT, name: 'Wind', isWindy: true },
  { ...FLIGHT, name: 'A sensor dies', relay: { thermalDies: 4, rf: 3, visible: 7, audio: 14 } },
  { ...NO_FLIGHT, name: 'No drone: birds and airplanes' },
  { ...NO_FLIGHT, name: 'No drone: helicopter', seen: 'helicopter', heard: 'helicopter' },
  { ...NO_FLIGHT, name: 'No drone: busy Wi-Fi', air: 'crowd' },
  { ...NO_FLIGHT, name: 'No drone: darkness', isDark: true },
  { ...NO_FLIGHT, name: 'No drone: wind', isWindy: true },
];

export interface ScenarioOptions extends TapingOptions {
  /** For each scenario. */
  readonly count: number;
  readonly seed: number;
}

export async function constructTimelines(
  footage: Footage,
  scripts: Scripts,
  options: ScenarioOptions,
): Promise<Timeline[]> {
  const dealer = new Dealer(footage, scripts, options);
  const plans = SCENARIOS.flatMap((scenario) =>
    Array.from({ length: options.count }, (_, index) => {
      const { seen, heard, air, isDark, isWindy } = scenario;
      const cast = [
        dealer.clip('thermal', seen, false),
        dealer.clip('visible', seen, isDark),
        dealer.radio(air),
        dealer.sound(heard, isWindy),
      ];
      // Most sounds are 5 s long. A second drone would be a second chance, so only other sound is made up to length.
      if (heard !== 'drone') cast.push(dealer.sound(heard, isWindy));
      return { scenario, index, cast };
    }),
  );
  const takes = await tapeAll(
    plans.flatMap(({ cast }) => cast),
    options,
  );
  return plans.map(({ scenario: { name, relay }, index, cast }) => {
    const parts: Part[] = [];
    for (const take of cast.map((script) => takes.get(script)!)) {
      const earlier = parts.find((part) => part.take.sensor === take.sensor);
      if (earlier && earlier.take.endSeconds > TIMELINE_SECONDS - 1) continue;
      if (take.sensor === 'thermal') parts.push({ take, atSeconds: 0, untilSeconds: relay?.thermalDies });
      else parts.push({ take, atSeconds: earlier?.take.endSeconds ?? relay?.[take.sensor] ?? 0 });
    }
    const seconds = Math.max(...parts.map(({ take, atSeconds }) => atSeconds + take.endSeconds));
    const flights = parts.some(({ take }) => take.holdsDrone) ? [{ startSeconds: 0, endSeconds: seconds }] : [];
    return { scenario: name, name: `${name} ${index + 1}`, parts, flights };
  });
}

/** Deals each kind of recording out in turn, so that all are used before any is used again. */
class Dealer {
  private readonly decks = new Map<string, { scripts: readonly Script[]; dealtCount: number }>();

  constructor(
    private readonly footage: Footage,
    private readonly scripts: Scripts,
    private readonly options: ScenarioOptions,
  ) {}

  clip(sensor: CameraSensor, sight: Sight, isDark = false): Script {
    return this.deal(`${sensor} video of ${sight === 'airplane' ? 'an' : 'a'} ${sight}${isDark ? ', dark' : ''}`, () =>
      this.footage.clips
        .filter((clip) => clip.sensor === sensor && sight.includes(clip.class))
        .map((clip) => this.scripts.clip(clip, isDark ? NIGHT : undefined)),
    );
  }

  sound(heard: SoundClass, isWindy = false): Script {
    return this.deal(`${heard} sound${isWindy ? ', windy' : ''}`, () =>
      this.footage.sounds
        .filter((sound) => sound.class === heard)
        .map(({ path }) =>
          this.scripts.sound(path, heard === 'drone', () => readSamples(path, RATE_HZ), isWindy ? WIND_DB : undefined),
        ),
    );
  }

  radio(air: keyof typeof AIR): Script {
    const { count, seed } = this.options;
    const first = (seed * Object.keys(AIR).length + Object.keys(AIR).indexOf(air)) * count;
    return this.deal(air, () =>
      Array.from({ length: count }, (_, at) =>
        this.scripts.radio({ ...AIR[air], split: 'held-out', seed: first + at }),
      ),
    );
  }

  private deal(what: string, make: () => Script[]): Script {
    const deck = this.decks.get(what) ?? {
      scripts: new Random(this.options.seed, this.decks.size).shuffled(make()),
      dealtCount: 0,
    };
    if (deck.scripts.length === 0)
      throw new InputError(`the scenarios need ${what}, and the test recordings have none`);
    this.decks.set(what, deck);
    return deck.scripts[deck.dealtCount++ % deck.scripts.length]!;
  }
}
