import type { Message } from '../../../../engine/model.ts';

const INSTRUCTION =
  'You write SQLite queries. Reply with one query that answers the question, in a code block. ' +
  'Select only the columns that are asked for.';

// Worked examples on tables that no item uses. Small models copy their form, and need them.
const EXAMPLE_SCHEMA = `CREATE TABLE ports (id INTEGER PRIMARY KEY, name TEXT, region TEXT);
CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, colour TEXT, length INTEGER, port_id INTEGER REFERENCES ports(id));`;
const EXAMPLES = [
  ['How many ports are there?', 'SELECT COUNT(*) FROM ports;'],
  [
    "Which boats belong to the port named 'Oban'? Give their names.",
    "SELECT boats.name FROM boats JOIN ports ON boats.port_id = ports.id WHERE ports.name = 'Oban';",
  ],
  [
    "List the length of each boat whose colour is 'red'.",
    "SELECT length FROM boats WHERE colour = 'red';",
  ],
];

export function sqlPrompt(schema: string, question: string, history: Message[]): Message[] {
  const ownSystem = history.filter(({ role }) => role === 'system').map(({ content }) => content);
  return [
    { role: 'system', content: [...ownSystem, INSTRUCTION].join('\n\n') },
    ...EXAMPLES.flatMap(([asked, query], index): Message[] => [
      { role: 'user', content: index === 0 ? ask(EXAMPLE_SCHEMA, asked) : `Question: ${asked}` },
      { role: 'assistant', content: `\`\`\`sql\n${query}\n\`\`\`` },
    ]),
    ...history.filter(({ role }) => role !== 'system'),
    { role: 'user', content: ask(schema, question) },
  ];
}

function ask(schema: string, question: string): string {
  return `Database:\n${schema}\n\nQuestion: ${question}`;
}
