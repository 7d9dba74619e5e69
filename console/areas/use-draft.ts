import { useState } from 'preact/hooks';
import type { Point } from '../../src/core/box.js';
import type { Area } from '../../src/station/types.js';

export const FEWEST_CORNERS = 3;

interface State {
  /** Unknown until something is changed. */
  readonly edited?: readonly Area[] | undefined;
  readonly selected?: number | undefined;
  /** The selected area, which is then the last, is still getting its corners. */
  readonly isDrawing?: boolean;
}

export interface Draft extends Omit<State, 'edited'> {
  readonly areas: readonly Area[];
  readonly isChanged: boolean;
  begin(kind: Area['kind']): void;
  /** An area with too few corners is dropped. */
  finish(): void;
  select(index: number): void;
  rename(index: number, name: string): void;
  remove(index: number): void;
  /** Of the selected area. */
  setCorners(points: readonly Point[]): void;
  discard(): void;
}

/** A camera's areas while they are being edited. */
export function useDraft(stored: readonly Area[]): Draft {
  const [state, setState] = useState<State>({});
  const { edited: areas = stored, selected, isDrawing } = state;
  const change = (index: number, fields: Partial<Area>): void =>
    setState({ ...state, edited: areas.with(index, { ...areas[index]!, ...fields }) });
  const remove = (index: number): void => setState({ edited: areas.toSpliced(index, 1) });
  return {
    areas,
    selected,
    isDrawing,
    isChanged: JSON.stringify(areas) !== JSON.stringify(stored),
    begin: (kind) =>
      setState({
        edited: [...areas, { kind, name: freeName(kind, areas), points: [] }],
        selected: areas.length,
        isDrawing: true,
      }),
    finish: () =>
      areas[selected!]!.points.length < FEWEST_CORNERS ? remove(selected!) : setState({ ...state, isDrawing: false }),
    select: (index) => setState({ ...state, selected: index }),
    rename: (index, name) => change(index, { name }),
    remove,
    setCorners: (points) => change(selected!, { points }),
    discard: () => setState({}),
  };
}

function freeName(kind: Area['kind'], areas: readonly Area[]): string {
  let number = 1;
  while (areas.some(({ name }) => name === `${kind} ${number}`)) number++;
  return `${kind} ${number}`;
}
