// `npm run fixtures` keeps what this version of the database stores, for later versions to open.
import 'fake-indexeddb/auto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { writeBackup } from '../backup/backup.ts';
import { loadForExport, writeConversation } from '../chat/transfer.ts';
import { db } from '../database.ts';
import { freshBrowser } from './browser.ts';
import { dumpDatabase, FIXTURES } from './raw-database.ts';
import { storeSampleData } from './sample-data.ts';

const folder = new URL(`version-${db.verno}/`, FIXTURES);
if (existsSync(folder)) {
  console.error(
    `${fileURLToPath(folder)} exists, and must stay as it is. Raise the database's version first.`,
  );
  process.exit(1);
}

await freshBrowser();
await storeSampleData();
const files = {
  'database.json': new Blob([await dumpDatabase(db.name)]),
  'everything.backup': await writeBackup(),
  'chat.json': writeConversation(await loadForExport('chat')),
};
mkdirSync(folder, { recursive: true });
for (const [name, content] of Object.entries(files)) {
  writeFileSync(new URL(name, folder), new Uint8Array(await content.arrayBuffer()));
}
console.log(`Wrote ${fileURLToPath(folder)}`);
