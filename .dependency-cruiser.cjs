const TESTS = '\\.test\\.ts$|/testing/';
// The top of src/engine: `LanguageModel`, faults, seeds and names, with nothing that computes.
const MODEL = 'engine/(?:model|fault|random|checksum|prefix|spec)\\.ts';

const forbid = (name, from, to) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: TESTS },
  to: { path: to },
});

module.exports = {
  forbidden: [
    forbid('engine-stands-alone', '^src/engine', '^(src/(?!engine)|workers|cli)'),
    forbid(
      'reflection-knows-only-models',
      '^src/reflection',
      `^(src/(?!reflection|${MODEL})|workers|cli)`,
    ),
    forbid(
      'lab-knows-only-reflection',
      '^src/lab',
      `^(src/(?!lab|reflection|${MODEL})|workers|cli)`,
    ),
    forbid('formats-stay-plain', '^src/formats', '^(src/(ui|store)|workers|cli)'),
    forbid('store-is-below-the-ui', '^src/store', '^(src/ui|workers|cli)'),
    forbid('models-are-below-the-store', '^src/models', '^(src/(ui|store|lab|formats)|cli)'),
    forbid('workers-know-no-page', '^workers', '^(src/(ui|store)|cli)'),
    forbid('cli-knows-no-page', '^cli', '^src/(ui|store)'),
    forbid(
      'page-runs-no-engine',
      '^src/(?!engine)',
      '^(workers|cli|src/engine/(load|runtime|architectures))|onnxruntime|@huggingface/transformers',
    ),
    forbid(
      'only-the-store-stores',
      '^(src/(engine|reflection|lab|formats|models)|workers)',
      '/dexie/',
    ),
    forbid('test-code-never-ships', '^(src|workers|cli)', TESTS),
    {
      name: 'node-only-in-the-cli',
      severity: 'error',
      from: { path: '^(src|workers)', pathNot: TESTS },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: { pathNot: '\\.svelte$' },
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
