import { serve } from '../src/engine/hosts/spawn.ts';
import type { Subject } from '../src/reflection/checks/check.ts';
import { runChecks } from '../src/reflection/checks/index.ts';

// A function can cross to a worker only as an argument of its own.
serve({
  check: (subject: Subject, trySql: Subject['trySql'], runPython: Subject['runPython']) =>
    runChecks({ ...subject, trySql, runPython }),
});
