/** `#/screen/item`: the part after the hash, so that any static host can serve every address. */
interface Route {
  screen: string;
  item: string | null;
}

let hash = $state(location.hash);
addEventListener('hashchange', () => (hash = location.hash));

export function currentRoute(): Route {
  const [, screen, item] = hash.split('/');
  return { screen: screen || 'chat', item: item || null };
}

export function hrefOf(screen: string, item?: string | number): string {
  return item === undefined ? `#/${screen}` : `#/${screen}/${item}`;
}

export function navigate(screen: string, item?: string): void {
  location.hash = hash = hrefOf(screen, item);
}
