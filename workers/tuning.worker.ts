import { expose } from 'comlink';
import type { Table } from '../src/lab/tasks/files/table.ts';
import {
  instructionsIn,
  readInstructionTable,
  type InstructionChoices,
  type InstructionsRead,
} from '../src/lab/tuning/files/instructions.ts';
import { readRows } from '../src/lab/tuning/files/rows-file.ts';
import type { Row } from '../src/lab/tuning/row.ts';
import { transferFaults } from '../src/engine/hosts/browser/fault-transfer.ts';
import { readAll, type Picked } from '../src/lab/runs/uploads.ts';
import { createSqlSandbox } from '../src/ui/experiments/sql-sandbox.ts';

const sql = createSqlSandbox();
let table: Table;

const reader = {
  async readRows(file: Picked): Promise<Row[]> {
    return readRows((await readAll([file]))[0]);
  },
  /** Resolves with the file's columns. */
  async open(file: Picked): Promise<string[]> {
    table = await readInstructionTable((await readAll([file]))[0]);
    return table.columns;
  },
  interpret(choices: InstructionChoices): Promise<InstructionsRead> {
    return instructionsIn(table, choices, sql);
  },
};

export type Reader = typeof reader;

transferFaults();
expose(reader);
