import type { VNode } from 'preact';
import { IconButton } from '../parts/icon-button.js';
import type { Draft } from './use-draft.js';

export function AreaList({ draft }: { readonly draft: Draft }): VNode {
  return (
    <ul class="area-list stack" inert={draft.isDrawing}>
      {draft.areas.map(({ kind, name }, index) => (
        <li key={index}>
          <button
            type="button"
            aria-pressed={index === draft.selected}
            aria-label={`Reshape ${kind}: ${name}`}
            onClick={(): void => draft.select(index)}
          >
            <span class={`swatch ${kind}`} />
            {kind === 'mask' ? 'Mask' : 'Zone'}
          </button>
          <input
            aria-label={`Name of area ${index + 1}`}
            maxLength={100}
            value={name}
            onInput={(event): void => draft.rename(index, event.currentTarget.value)}
          />
          <IconButton icon="cross" label={`Delete ${name}`} onClick={(): void => draft.remove(index)} />
        </li>
      ))}
    </ul>
  );
}
