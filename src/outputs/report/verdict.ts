import { counted } from './wording.js';

export interface Verdict {
  readonly tone: 'drone' | 'fault' | 'clear';
  readonly headline: string;
  readonly detail: string;
}

/** Only a sensor that worked throughout can say that there was no drone. */
export function verdictOf(incidentCount: number, healthProblemCount: number): Verdict {
  const problems = counted(healthProblemCount, 'sensor problem');
  if (incidentCount > 0) {
    const caveat = healthProblemCount > 0 ? ` More may have been missed during ${problems}.` : '';
    return { tone: 'drone', headline: 'Drone detected', detail: `${counted(incidentCount, 'incident')}.${caveat}` };
  }
  if (healthProblemCount > 0) {
    return { tone: 'fault', headline: 'Cannot tell', detail: `A drone could have been missed during ${problems}.` };
  }
  return { tone: 'clear', headline: 'No drone incident', detail: 'No sensor problem was found.' };
}
