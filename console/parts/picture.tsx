import type { ComponentChildren, VNode } from 'preact';
import './picture.css';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Fits a picture of that shape into a dark screen. Its children lie exactly over one another. */
export function Picture({ size, children }: { readonly size: Size; readonly children: ComponentChildren }): VNode {
  return (
    <div class="screen" style={{ '--ratio': size.width / size.height }}>
      <div class="picture">{children}</div>
    </div>
  );
}
