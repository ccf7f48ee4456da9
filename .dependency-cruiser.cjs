const TESTS = '\\.test\\.ts$|/testing/';

const forbid = (name, from, to) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: TESTS },
  to: { path: to },
});

/** Each layer may import only those before it. Imports of types count too. */
const LAYERS = ['engine', 'reflection', 'lab', 'store', 'ui'];
const above = (layer) => `^src/(?!(${LAYERS.slice(0, LAYERS.indexOf(layer) + 1).join('|')})/)`;

module.exports = {
  forbidden: [
    ...LAYERS.map((layer) => forbid(`${layer}-imports-downwards`, `^src/${layer}/`, above(layer))),
    forbid('the-library-ends-at-reflection', '^src/[^/]+\\.ts$', '^src/(lab|store|ui)/'),
    forbid('nothing-imports-an-entry-point', '^src', '^(workers|cli)'),
    forbid('workers-know-no-page', '^workers', '^(src/ui|cli)'),
    forbid('cli-knows-no-page', '^cli', '^(src/(ui|store)|workers)'),
    forbid('only-the-store-stores', '^(src/(?!store|ui)|workers|cli)', '/dexie/'),
    forbid(
      'page-runs-no-engine',
      '^src/(?!engine)',
      '^src/engine/(load\\.ts|runtime|architectures|backends)|onnxruntime|@huggingface/transformers',
    ),
    forbid('test-code-never-ships', '^(src|workers|cli)', TESTS),
    {
      name: 'node-only-in-its-host',
      severity: 'error',
      from: { path: '^(src/(?!engine/hosts/node/)|workers/(?!node/))', pathNot: TESTS },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      // A component that renders itself is recursion, not a cycle.
      from: { path: '(.+)', pathNot: TESTS },
      to: { circular: true, pathNot: '^$1$' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
