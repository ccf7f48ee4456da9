// Runs when this package is installed. On Linux, the install script of onnxruntime-node fetches
// CUDA libraries that we never load, and fails the whole install where it cannot. It can be told
// not to only by a variable, which one package cannot set for another.
//
// npm unpacks every package, then runs every `preinstall`, and only then that script, as
// `node ./script/install`. Node prefers a file of exactly that name to install.js. So we leave one
// that removes itself, and the package ends up as it was published.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const STAND_IN = `// Left by second-thought, to skip one download of CUDA libraries.
require('node:fs').rmSync(__filename);
if (Object.keys(process.env).some((name) => /onnxruntime_node_install/i.test(name))) {
  require('./install.js');
}
`;

try {
  const transformers = createRequire(import.meta.url).resolve('@huggingface/transformers');
  const runtime = dirname(createRequire(transformers).resolve('onnxruntime-node/package.json'));
  writeFileSync(join(runtime, 'script', 'install'), STAND_IN);
} catch (error) {
  // Other package managers keep another order, and the download may well succeed.
  console.warn(`onnxruntime-node may download CUDA libraries: ${error.message}`);
}
