// On Linux x64, onnxruntime-node's install script downloads CUDA libraries, which Lapwing does not need, and
// fails without the internet. A dependency cannot pass it a setting, but it skips files that already exist, and
// npm runs every preinstall before any postinstall. ONNXRUNTIME_NODE_INSTALL=cuda12 downloads them regardless.
import { appendFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const folder = createRequire(import.meta.url)
  .resolve.paths('onnxruntime-node')
  .map((modules) => join(modules, 'onnxruntime-node/bin/napi-v6/linux/x64'))
  .find((candidate) => existsSync(candidate));

if (folder && process.platform === 'linux' && process.arch === 'x64') {
  for (const provider of ['cuda', 'shared', 'tensorrt']) {
    // Appending nothing creates a missing file and leaves a real library as it is.
    appendFileSync(join(folder, `libonnxruntime_providers_${provider}.so`), '');
  }
}
