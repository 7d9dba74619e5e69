import { createRequire } from 'node:module';
import { toBinary } from '@bufbuild/protobuf';
import { type ModelProto, ModelProtoSchema } from 'onnx-buf';
import type * as OnnxRuntime from 'onnxruntime-node';
import { InputError } from '../core/errors.js';

/** Failures arrive as exceptions, so the runtime need not print them too. */
const LOG_FATAL_ONLY = 4;

/** Loads the native library on first use. */
export function runtime(): typeof OnnxRuntime {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    return createRequire(import.meta.url)('onnxruntime-node');
  } catch (cause) {
    const systems = '64-bit Linux with glibc, macOS on Apple silicon, and Windows with the Visual C++ runtime';
    const reason = (cause as Error).message.split('\n')[0];
    throw new InputError(
      `ONNX Runtime does not load on this ${process.platform} ${process.arch}; it runs on ${systems} (${reason})`,
      { cause },
    );
  }
}

/** `gpu` is any graphics card that WebGPU reaches, through Vulkan, Metal or Direct3D. */
export const DEVICES = ['cpu', 'gpu'] as const;
export type Device = (typeof DEVICES)[number];

export function startSession(
  model: ModelProto,
  threads: number,
  device: Device = 'cpu',
): Promise<OnnxRuntime.InferenceSession> {
  return runtime().InferenceSession.create(toBinary(ModelProtoSchema, model), {
    executionProviders: [device === 'gpu' ? { name: 'webgpu', preferredLayout: 'NCHW' } : 'cpu'],
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: LOG_FATAL_ONLY,
    // Idle threads would otherwise spin on cores that decoding and other streams need.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  });
}
