// What every kind of `lapwing evaluate` says alike.
import { InputError } from '../core/errors.js';
import type { EvaluateFlags } from './evaluate.js';

export function sayLeftOut(leftOut: readonly string[], total: number, json: boolean | undefined): void {
  (json ? console.error : console.log)(
    `Left out ${leftOut.length} of ${total} recordings because the model was trained on them.`,
  );
}

export function refuseCameraOptions({ out, pairWith }: EvaluateFlags, subject: string): void {
  if (out !== undefined || pairWith !== undefined)
    throw new InputError(`--out and --pair-with are for cameras; for ${subject}, save what --json prints`);
}
