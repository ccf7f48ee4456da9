// The page's policy lets no plain string become markup or a script. These are the two ways in;
// Svelte has a third, for its compiled templates.

type Rules = Partial<Record<'createHTML' | 'createScriptURL', (input: string) => string | null>>;

const { trustedTypes } = globalThis as {
  trustedTypes?: { createPolicy(name: string, rules: Rules): { createHTML(text: string): string } };
};

const charts = trustedTypes?.createPolicy('chart', { createHTML: (svg) => svg });

/** For `{@html}`, and only for what our own charts draw: they escape all the text in them. */
export function trustChart(svg: string): string {
  return charts?.createHTML(svg) ?? svg;
}

/** Lets workers start from the app's own folder. Call it once, before the first does. */
export function trustOwnScripts(): void {
  const folder = new URL('.', location.href).href;
  trustedTypes?.createPolicy('default', {
    createScriptURL: (url) => (new URL(url, folder).href.startsWith(folder) ? url : null),
  });
}
