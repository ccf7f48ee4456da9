export interface TreeNode {
  id: string;
  parentId: string | null;
}

/** A node whose id is taken or that is its own ancestor. Either would make a walk go on for ever. */
export function knotIn<Node extends TreeNode>(
  nodes: readonly Node[],
): { node: Node; fault: string } | null {
  const byId = new Map<string | null, Node>();
  for (const node of nodes) {
    if (byId.has(node.id)) return { node, fault: 'has the id of another' };
    byId.set(node.id, node);
  }
  const reachedFrom = new Map<Node, Node>();
  for (const start of nodes) {
    let node: Node | undefined = start;
    for (; node && !reachedFrom.has(node); node = byId.get(node.parentId)) {
      reachedFrom.set(node, start);
    }
    if (node && reachedFrom.get(node) === start) return { node, fault: 'is its own ancestor' };
  }
  return null;
}
