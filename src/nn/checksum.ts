// A model file ends with one more metadata entry: the SHA-256 of all the bytes before it. Protocol buffers merge
// messages that follow each other, so the file stays plain ONNX. Without it, a damaged weight would go unnoticed.
import { createHash } from 'node:crypto';
import { create, toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';

function trailer(body: Uint8Array): Uint8Array {
  const value = createHash('sha256').update(body).digest('hex');
  return toBinary(ModelProtoSchema, create(ModelProtoSchema, { metadataProps: [{ key: 'checksum', value }] }));
}

export function withChecksum(body: Uint8Array): Uint8Array {
  return Buffer.concat([body, trailer(body)]);
}

export function checksumMatches(file: Uint8Array): boolean {
  const length = trailer(new Uint8Array()).length;
  return Buffer.compare(trailer(file.subarray(0, -length)), file.subarray(-length)) === 0;
}
