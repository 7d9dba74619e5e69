import type { VNode } from 'preact';
import { Icon } from './icon.js';

export function Failure({ error }: { readonly error: string | undefined }): VNode | null {
  if (error === undefined) return null;
  return (
    <p class="failure" role="alert">
      <Icon name="warning" />
      {error}
    </p>
  );
}
