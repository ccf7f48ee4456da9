// Writes the tiny checkpoints into the folder given, for make-fixtures.py to read.
import { join } from 'node:path';
import { PYTORCH_CASES } from './pytorch-cases.ts';
import { tinyModel, writeFiles } from './tiny-model.ts';

for (const [name, options] of Object.entries(PYTORCH_CASES)) {
  writeFiles(join(process.argv[2], name), tinyModel(options));
}
