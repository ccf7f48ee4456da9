import { createServer } from 'node:http';

/** Serves data sets on the loopback address as the hub does, listing two files to a page. */
export async function startMockHub(dataSets: Record<string, Record<string, Uint8Array | string>>) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, address);
    requests.push(url.pathname);
    // A branch other than main is listed under "owner/name@branch".
    const keyOf = (id, branch) => (branch === 'main' ? id : `${id}@${decodeURIComponent(branch)}`);
    const [, repository, tree] = /^\/api\/datasets\/(.+)\/tree\/([^/]+)$/.exec(url.pathname) ?? [];
    const [, id, branch, path] =
      /^\/datasets\/(.+)\/resolve\/([^/]+)\/(.+)$/.exec(url.pathname) ?? [];
    const listed = keyOf(repository, tree);
    const body = dataSets[keyOf(id, branch)]?.[decodeURIComponent(path)];
    if (body) return response.end(body);
    if (!dataSets[listed]) return response.writeHead(404).end();
    const entries = Object.entries(dataSets[listed]);
    const start = Number(url.searchParams.get('cursor'));
    url.searchParams.set('cursor', String(start + 2));
    if (start + 2 < entries.length) response.setHeader('Link', `<${url}>; rel="next"`);
    const page = entries.slice(start, start + 2);
    response.end(
      JSON.stringify(page.map(([path, { length }]) => ({ type: 'file', path, size: length }))),
    );
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const address = `http://127.0.0.1:${server.address().port}/`;
  return { address, fetch, requests, close: () => server.close() };
}
