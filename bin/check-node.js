// Imported first, so that an unsupported Node gets a message and not a syntax error.
const [major, minor] = process.versions.node.split('.').map(Number);

if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22)) {
  console.error(
    `Second Thought needs Node 20.19 or a later 20, or 22.12 or later, and this is Node ${process.versions.node}. Install a current Node from https://nodejs.org, and run the command again.`,
  );
  process.exit(1);
}
