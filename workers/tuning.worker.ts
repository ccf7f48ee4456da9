import { serve } from '../src/engine/hosts/spawn.ts';
import { readUploads } from '../src/lab/runs/uploads.ts';
import type { Table } from '../src/lab/tasks/files/table.ts';
import { instructionsIn, readInstructionTable } from '../src/lab/tuning/instructions.ts';
import { readRows } from '../src/lab/tuning/rows-file.ts';
import type { TuningWorker } from '../src/lab/tuning/worker.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';

const sql = createSqlSandbox();
let table: Table;

serve<TuningWorker>({
  readRows: async (file) => readRows((await readUploads([file]))[0]),
  async open(file) {
    table = await readInstructionTable((await readUploads([file]))[0]);
    return table.columns;
  },
  interpret: (choices) => instructionsIn(table, choices, sql),
});
