import { readFile } from 'node:fs/promises';
import { Option } from 'commander';
import { getDotPath, safeParse } from 'valibot';
import { Fault, messageOf } from '../src/engine/fault.ts';
import { JsonError, parseJson } from '../src/lab/tasks/files/json.ts';
import { HouseRulesSchema } from '../src/reflection/house-rules.ts';
import { NO_HOUSE_RULES, type HouseRules } from '../src/reflection/settings.ts';
import { decodeText } from '../src/reflection/text/decode.ts';
import { withoutFence } from '../src/reflection/text/markup.ts';

const EXAMPLE = '{"glossary": [{"term": "sign in", "avoid": ["log in"]}], "forbidden": ["cheap"]}';

export function houseRulesOption(): Option {
  return new Option('--rules <file>', 'house rules in JSON: glossary, forbidden and guideline');
}

/** With no path, there are no rules. */
export async function readHouseRules(path: string | undefined): Promise<HouseRules> {
  if (path === undefined) return NO_HOUSE_RULES;
  const refusal = (cause: string): Fault =>
    new Fault(
      'bad-input',
      `The house rules in ${path} cannot be read (${cause}). Give a JSON file such as ${EXAMPLE}.`,
    );
  let written: unknown;
  try {
    written = parseJson(path, withoutFence(await decodeText(path, await readFile(path)))).value;
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw refusal((error instanceof JsonError ? `line ${error.line}: ` : '') + messageOf(error));
  }
  const parsed = safeParse(HouseRulesSchema, written);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw refusal(`${getDotPath(issue) ?? 'top level'}: ${issue.message}`);
}
