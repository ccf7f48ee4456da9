import { Template } from '@huggingface/jinja';

interface SyntaxNode {
  type: string;
  [part: string]: unknown;
}

// What Python's Jinja takes an undefined value for, by the filter that is applied to it.
const EMPTY_FOR: [RegExp, string][] = [
  [/^(?:upper|lower|title|capitalize|trim|string|replace|length|join)$/, "''"],
  [/^(?:list|first|last|reverse|sort|unique|map|selectattr|rejectattr)$/, '[]'],
  [/^items$/, '{}'],
];

// The date that Llama 3's templates fall back on, by the codes that the library's own clock knows.
const FIXED_DATE: Record<string, string> = {
  Y: '2024',
  m: '07',
  b: 'Jul',
  B: 'July',
  d: '26',
  H: '12',
  M: '00',
  '%': '%',
};

/** Among a template's variables, this takes the place of `strftime_now`. */
export const FIXED_CLOCK = {
  fixed_clock: (format: string): string =>
    format.replace(/%(.)/g, (whole, code: string) => FIXED_DATE[code] ?? whole),
};

/**
 * Templates are written for Python's Jinja, where an undefined value is empty. This library throws
 * on one, so each place that could meet one is given the `default` filter.
 */
export function compileTemplate(source: string): Template {
  const template = new Template(source);
  visit(template.parsed);
  return template;
}

function visit(part: unknown): void {
  if (typeof part !== 'object' || !part) return;
  for (const child of part instanceof Map ? [...part].flat() : Object.values(part)) visit(child);
  const node = part as Record<string, SyntaxNode> & { type: unknown };
  const type: unknown = node.type;
  if (type === 'For') {
    // "for x in list if test" is held as "list if test".
    if (node.iterable.type !== 'SelectExpression') node.iterable = orElse(node.iterable, '[]');
    else node.iterable.lhs = orElse(node.iterable.lhs, '[]');
  } else if (type === 'BinaryExpression' && /^(?:not )?in$/.test(String(node.operator.value))) {
    // No list or text holds this.
    node.left = orElse(node.left, "'\0'");
  } else if (type === 'CallExpression' && node.callee.value === 'strftime_now') {
    // The library lets no variable hide one of its own functions.
    node.callee = expression('fixed_clock if fixed_clock is defined else strftime_now');
  } else if (type === 'FilterExpression') {
    const name = String(((node.filter.callee as SyntaxNode | undefined) ?? node.filter).value);
    const empty = EMPTY_FOR.find(([names]) => names.test(name))?.[1];
    if (empty) node.operand = orElse(node.operand, empty);
    // Of an empty list, these two give no value at all, where an index gives an undefined one.
    if (name === 'first' || name === 'last') {
      Object.assign(node, expression(name === 'first' ? 'x[0]' : 'x[-1]'), {
        object: node.operand,
      });
    }
  }
}

function orElse(operand: unknown, empty: string): SyntaxNode {
  return { ...expression(`x | default(${empty})`), operand };
}

function expression(source: string): SyntaxNode {
  return new Template(`{{ ${source} }}`).parsed.body[0] as SyntaxNode;
}
