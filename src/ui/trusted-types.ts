// The page's policy lets no plain string become markup or a script. This is the one way in, beside
// Svelte's own for its compiled templates.

type Rules = { createScriptURL(input: string): string | null };

const { trustedTypes } = globalThis as {
  trustedTypes?: { createPolicy(name: string, rules: Rules): unknown };
};

/** Lets workers start from the app's own folder. Call it once, before the first does. */
export function trustOwnScripts(): void {
  const folder = new URL('.', location.href).href;
  trustedTypes?.createPolicy('default', {
    createScriptURL: (url) => (new URL(url, folder).href.startsWith(folder) ? url : null),
  });
}
