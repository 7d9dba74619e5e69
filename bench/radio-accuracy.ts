// npx tsx bench/radio-accuracy.ts SEED [TRIALS_AT_0_DB] [TRIALS_ELSEWHERE] [DRONE_FREE_SECONDS]
// The shipped radio detector on simulated, held-out scenes: detection by SNR, and false incidents.
import { DRONE_LINKS } from '../src/core/radio.js';
import { evaluateRadio } from '../src/lab/radio/evaluate-radio.js';
import { markdownTable } from './suite.js';

const [seed = 1, targetTrials = 100, curveTrials = 10, droneFreeSeconds = 3600] = process.argv.slice(2).map(Number);
const SNRS_DB = [-15, -10, -5, 0, 5, 10, 15];

const target = await evaluateRadio({ seed, snrsDb: [0], trials: targetTrials, droneFreeSeconds });
const others = SNRS_DB.filter((snrDb) => snrDb !== 0);
const curve = await evaluateRadio({ seed, snrsDb: others, trials: curveTrials, droneFreeSeconds: 0 });
const rates = [...target.detection, ...curve.detection];

const curveRows = DRONE_LINKS.map((kind) => [
  kind,
  ...SNRS_DB.map((snrDb) => {
    const rate = rates.find((each) => each.kind === kind && each.snrDb === snrDb);
    return rate ? `${rate.detected}/${rate.trials}` : '';
  }),
]);
const targetRows = target.detection.map(({ kind, trials, detected, named, drowned, medianAlertSeconds }) =>
  [kind, `${detected}/${trials}`, named, drowned, trials - detected - drowned, medianAlertSeconds?.toFixed(2)].map(
    String,
  ),
);
const mixRows = target.droneFree.map(({ rateHz, seconds, scenes }) =>
  [rateHz / 1e6, Math.round(seconds), scenes].map(String),
);
console.log(
  [
    markdownTable(['Link', ...SNRS_DB.map((snrDb) => `${snrDb} dB`)], curveRows),
    markdownTable(
      ['At 0 dB', 'Detected', 'Named rightly', 'Missed, drowned', 'Missed otherwise', 'Median alert, s'],
      targetRows,
    ),
    markdownTable(['Drone-free, MS/s', 'Seconds', 'Scenes'], mixRows),
    [`False incidents: ${target.falseIncidents.length}`, ...target.falseIncidents].join('\n'),
  ].join('\n\n'),
);
