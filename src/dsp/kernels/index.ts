// Planes are rows of f32 with a margin on every side (see ../plane.ts). Strides are in bytes.
// Kernels work four pixels at a time and may run up to three pixels into the right margin.
export * from './cells';
export * from './contrast';
export * from './intensity';
export * from './mixing';
export * from './morphology';
export * from './motion';
export * from './patch';
export * from './peaks';
export * from './pyramid';
export * from './sifting';
export * from './spectrum';

export function firstFreeByte(): usize {
  return __heap_base;
}
