import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AreasMessage } from '../../src/station/http/wire.js';
import { CameraView } from '../live/camera-view.js';
import { Card } from '../parts/card.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { useAction } from '../parts/use-action.js';
import { areasPath, send } from '../station/api.js';
import type { Source } from '../station/sources.js';
import { useReply } from '../station/use-reply.js';
import { AreaList } from './area-list.js';
import { AreaShapes } from './area-shapes.js';
import { Corners } from './corners.js';
import { Pen } from './pen.js';
import { type Draft, useDraft } from './use-draft.js';

export function AreaEditor({ source }: { readonly source: Source }): VNode {
  const path = areasPath(source.name);
  const stored = useReply<AreasMessage>(path);
  const [saved, setSaved] = useState<AreasMessage>();
  const draft = useDraft((saved ?? stored.reply)?.areas ?? []);
  const { areas, selected, isDrawing, isChanged } = draft;
  const { run, isBusy, error } = useAction();
  const save = (): void => run(() => send('PUT', path, { areas }).then(() => setSaved({ areas })));
  // Saving replaces them all, so nothing may be drawn before the stored ones are known.
  const cannotBegin = !stored.reply || isDrawing;
  return (
    <div class="with-side">
      <div class="card editor">
        <CameraView source={source}>
          <AreaShapes areas={areas} selected={selected} />
          {selected !== undefined && (isDrawing ? <Pen draft={draft} /> : <Corners draft={draft} />)}
        </CameraView>
      </div>
      <Card title="Masks and zones" aside={<span role="status">{isChanged ? 'Not saved' : saved && 'Saved'}</span>}>
        <div class="stack padded">
          <div class="row">
            {(['mask', 'zone'] as const).map((kind) => (
              <button key={kind} type="button" disabled={cannotBegin} onClick={(): void => draft.begin(kind)}>
                <Icon name="plus" />
                Add {kind}
              </button>
            ))}
            {isDrawing && (
              <button type="button" class="primary" onClick={draft.finish}>
                Done
              </button>
            )}
          </div>
          <p class="muted" aria-live="polite">
            {hintFor(draft)}
          </p>
          {areas.length > 0 && <AreaList draft={draft} />}
          <Failure error={error ?? stored.error} />
          <div class="row">
            <button type="button" class="primary" disabled={!isChanged || isDrawing || isBusy} onClick={save}>
              Save
            </button>
            <button type="button" disabled={!isChanged} onClick={draft.discard}>
              Discard changes
            </button>
          </div>
        </div>
      </Card>
    </div>
  );
}

function hintFor({ isDrawing, selected }: Draft): string {
  if (isDrawing) {
    return 'Click or tap each corner, or move with the arrow keys and press Enter. Place the last corner twice to finish. Escape cancels.';
  }
  if (selected !== undefined) {
    return 'Drag a corner, or move it with the arrow keys. A small dot adds a corner. Delete or a double click removes one.';
  }
  return 'Nothing inside a mask raises an alarm. If there are zones, nothing outside them does.';
}
