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
