import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { LiveHeader } from '../../src/station/http/wire.js';
import type { Source } from '../station/sources.js';
import { Axis } from './axis.js';
import { HEAT_GRADIENT, HEAT_PIXELS } from './heat.js';
import { HISTORY_SECONDS, RANGE_DB, SpectrumHistory } from './spectrum-history.js';
import './spectrum.css';
import { useViews } from './use-views.js';
import { Veil } from './veil.js';

type Row = Extract<LiveHeader, { kind: 'spectrum' }>;

/** A microphone's spectrogram, or a radio's waterfall. */
export function SpectrumView({ source }: { readonly source: Source }): VNode {
  const isWaterfall = source.sensor === 'rf';
  const screen = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const held = useRef<{ readonly band: string; readonly history: SpectrumHistory }>(null);
  const [row, setRow] = useState<Row>();
  const freshness = useViews(source.name, screen, (next) => {
    if (next.kind !== 'spectrum' || !canvas.current) return false;
    const band = [next.lowHz, next.highHz, next.levelsDb.length].join();
    if (held.current?.band !== band) held.current = { band, history: new SpectrumHistory(next.levelsDb.length) };
    held.current.history.add(next.timeSeconds, next.levelsDb);
    const image = held.current.history.picture(isWaterfall, HEAT_PIXELS);
    Object.assign(canvas.current, { width: image.width, height: image.height });
    canvas.current.getContext('2d')!.putImageData(image, 0, 0);
    setRow(next);
    return true;
  });

  const [unitHz, unit] = isWaterfall ? [1e6, 'MHz'] : [1e3, 'kHz'];
  const band = row && { low: row.lowHz / unitHz, high: row.highHz / unitHz, unit };
  const time = { low: -HISTORY_SECONDS, high: 0, unit: 's' };
  const floorDb = Math.round(held.current?.history.floorDb ?? 0);
  return (
    <div class="screen" ref={screen}>
      <div class="spectrum">
        {band && (
          <>
            <p class="heard">{strongestOf(row)}</p>
            <p class="levels">
              {floorDb} <span style={{ background: HEAT_GRADIENT }} /> {floorDb + RANGE_DB} dB
            </p>
            <Axis side="left" {...(isWaterfall ? time : band)} />
            <Axis side="bottom" {...(isWaterfall ? band : time)} />
          </>
        )}
        <canvas ref={canvas} role="img" aria-label={`${isWaterfall ? 'Waterfall' : 'Spectrogram'} of ${source.name}`} />
      </div>
      <Veil source={source} freshness={freshness} />
    </div>
  );
}

function strongestOf({ cues }: Row): string {
  const [best] = cues.toSorted((a, b) => b.scores.drone - a.scores.drone);
  return best ? [`drone ${best.scores.drone.toFixed(2)}`, best.description ?? []].flat().join(': ') : '';
}
