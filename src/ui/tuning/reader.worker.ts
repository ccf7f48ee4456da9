import { expose } from 'comlink';
import type { Table } from '../../formats/questions/table.ts';
import {
  instructionsIn,
  readInstructionTable,
  type InstructionChoices,
  type InstructionsRead,
} from '../../formats/tuning/instructions.ts';
import { readRows } from '../../formats/tuning/rows-file.ts';
import type { Row } from '../../lab/tuning/row.ts';
import { transferFaults } from '../../models/fault-transfer.ts';
import { readAll, type Picked } from '../experiments/picked.ts';
import { createSqlSandbox } from '../experiments/sql-sandbox.ts';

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
