import type { VNode } from 'preact';

/** A ticked circle, a triangle of warning and a struck-out square: told apart with no colour, and at any size. */
export const SHAPES = {
  clear: 'M12 1a11 11 0 1 0 0 22 11 11 0 0 0 0-22zM5.7 12.5l1.8-1.8 2.9 2.9 6.1-6.1 1.8 1.8-7.9 7.9z',
  drone: 'M12 1 24 22H0zM10.7 8.5l.3 7h2l.3-7zM12 17a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z',
  blind: 'M2 2h20v20H2zM8 6 6 8l4 4-4 4 2 2 4-4 4 4 2-2-4-4 4-4-2-2-4 4z',
};

export function Shape({ of }: { readonly of: keyof typeof SHAPES }): VNode {
  return (
    <svg class="shape" viewBox="0 0 24 24" aria-hidden="true">
      <path fill-rule="evenodd" d={SHAPES[of]} />
    </svg>
  );
}
