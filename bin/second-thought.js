#!/usr/bin/env node
import './check-node.js';

await import('../lib/cli/main.js');
