import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { serve } from '../../engine/hosts/spawn.ts';
import { createPythonSandbox } from './python-sandbox.ts';
import { PYTHON_LIMITS } from './python.ts';

const sandbox = createPythonSandbox();
afterAll(() => sandbox.close());

const run = (body: string, args = '', expected = 'None') =>
  sandbox.call({ code: `def f(*a, **k):\n ${body.replaceAll('\n', '\n ')}`, args, expected });
const sum = () => run('return sum(a)', '1, 2', '3');
const THREE = { status: 'equal', value: '3' };
const threw = (message: RegExp) => ({ status: 'threw', message: expect.stringMatching(message) });

describe('the Python sandbox', () => {
  it('compares values, and answers calls that overlap each in turn', async () => {
    const results = await Promise.all([
      run('return a, k', "'é😀', n=[1]", '(("é😀",), {"n": [1]})'),
      run('print(a)\nreturn "\\ud800"', '', '2'),
      run('import heapq, fractions\nreturn str(fractions.Fraction(2, 4))', '', "'1/2'"),
      run('return 1', '', 'one'),
    ]);
    expect(results).toEqual([
      { status: 'equal', value: "(('é😀',), {'n': [1]})" },
      { status: 'different', value: "'\\ud800'" },
      { status: 'equal', value: "'1/2'" },
      { status: 'no-value', message: "NameError: name 'one' is not defined" },
    ]);
  });

  it('compares a long value whole, and reports it cut short', async () => {
    expect(await run('return "a" * 10**6 + "b"', '', '"a" * 10**6 + "c"')).toEqual({
      status: 'different',
      value: `'${'a'.repeat(PYTHON_LIMITS.valueCharacters - 1)}…`,
    });
    expect((await run('return 10**9999', '', '10**9999')).status).toBe('equal');
  });

  it.each([
    ['an error', 'return 1 / 0', /^ZeroDivisionError/],
    ['bad syntax', 'return (', /^SyntaxError/],
    ['recursion', 'return f()', /^RecursionError/],
    ['recursion in C', 'b = []\nfor _ in range(10**5): b = [b]\nrepr(b)', /stack|Recursion/],
    ['one giant value', 'return bytearray(2**28)', /more memory/],
    ['growing without end', 'b = []\nwhile True: b.append(bytearray(10**7))', /more memory/],
    ['printing without end', 'while True: print("a" * 1000)', /printed too much/],
    ['reading the keyboard', 'input()', /^EOFError/],
    ['an exit', 'raise SystemExit(0)', /^SystemExit/],
    ['a hard exit', 'import os\nos._exit(0)', /does not allow/],
    ['an overlong source', `return "${'a'.repeat(100_000)}"`, /longer than/],
  ])('reports %s, and answers the next call', async (_, body, message) => {
    expect(await Promise.all([run(body), sum()])).toEqual([threw(message), THREE]);
  });

  it('lets no call change the next', async () => {
    const look = () =>
      run('import math, random, os\nreturn math.pi, random.random(), len(a), os.getenv("A")');
    const before = await look();
    expect(before.status).toBe('different');
    for (const change of [
      'import builtins\nbuiltins.len = builtins.sum = lambda _: 7',
      'import math, os\nmath.pi = 3\nos.environ["A"] = "b"',
      'import __main__\n__main__.judge = lambda **_: ("equal", "forged")',
      'import sys\nsys.modules.clear()\nsys.setrecursionlimit(20)',
      'import os, sys\nwhile True: os.open(next(p for p in sys.path if ".zip" in p), 0)',
    ]) {
      await run(change);
      expect([await look(), await sum()]).toEqual([before, THREE]);
    }
    expect((await run('import statistics')).status).toBe('equal');
  });

  it('reaches no JavaScript, no file and no network', async () => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy()));
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const { port } = server.address() as AddressInfo;
    const folder = mkdtempSync(join(tmpdir(), 'python-sandbox-'));
    writeFileSync(join(folder, 'private'), 'private');
    const unblock = 'import sys\ndel sys.modules["ctypes"], sys.modules["_ctypes"]';
    const attempts: [string, RegExp][] = [
      ['import js', /^ModuleNotFoundError/],
      ['import sys\ndel sys.modules["js"]\nimport js', /^ModuleNotFoundError/],
      ['import pyodide_js', /^ModuleNotFoundError/],
      ['from pyodide.http import open_url', /^ModuleNotFoundError/],
      ['import ctypes', /^ModuleNotFoundError/],
      [`${unblock}\nimport ctypes`, /does not allow/],
      ['import os\nos.system(f"echo > {a[0]}/made")', /does not allow/],
      ['return open(a[0] + "/private").read()', /^PermissionError/],
      ['open(a[0] + "/made", "w")', /^PermissionError/],
      ['import sys\nopen(next(p for p in sys.path if ".zip" in p), "w")', /^PermissionError/],
      ['import os\nos.listdir(a[0])', /^PermissionError/],
      ['import socket\nsocket.socket().connect(("127.0.0.1", a[1]))', /does not allow/],
    ];
    try {
      for (const [body, message] of attempts) {
        expect(await run(body, `${JSON.stringify(folder)}, ${port}`), body).toEqual(threw(message));
      }
      expect(await sum()).toEqual(THREE);
      expect([connections, readdirSync(folder)]).toEqual([0, ['private']]);
    } finally {
      server.close();
      rmSync(folder, { recursive: true });
    }
  });

  it('ends a loop, and answers the call queued behind it in a thread that behaves the same', async () => {
    const order = () => run('import time\ntime.sleep(0.001)\nreturn list(set("abcdefghij"))');
    const [before, loop, after] = await Promise.all([order(), run('while True: pass'), order()]);
    expect(loop).toEqual({ status: 'timed-out', message: 'It ran for over 3 seconds.' });
    expect(before.status).toBe('different');
    expect(after).toEqual(before);
  });

  it('cancels running and waiting calls when closed', async () => {
    const calls = [run('while True: pass'), sum()];
    setTimeout(() => sandbox.close(), 20);
    const cancelled = { reason: { code: 'cancelled' } };
    expect(await Promise.allSettled(calls)).toMatchObject([cancelled, cancelled]);
  });

  it('starts at the first call, and rejects if it cannot, so that no answer is blamed', async () => {
    let starts = 0;
    const fail = () => Promise.reject(new Error('No files.'));
    const broken = createPythonSandbox(() => {
      starts++;
      const { port1, port2 } = new MessageChannel();
      serve({ ready: fail, call: fail }, port2);
      return Object.assign(port1, { terminate: () => port1.close() });
    });
    expect(starts).toBe(0);
    await expect(broken.call({ code: '', args: '', expected: '' })).rejects.toMatchObject({
      code: 'engine-died',
      message: 'The Python sandbox could not start. No files.',
    });
  });
});

describe('a program', () => {
  const sandbox = createPythonSandbox();
  afterAll(() => sandbox.close());
  const print = async (code: string) => sandbox.call({ code, now: '2024-07-26T23:30:00' });

  it.each([
    ['print(round(sqrt(2), 2))', '1.41'],
    ['6 * 7', '42'],
    ['print(datetime.now().hour, date.today())', '23 2024-07-26'],
    ['import datetime\nprint(datetime.date.today().year)', '2024'],
    ['print((date(2024, 7, 28) - datetime.today()).days)', '2'],
  ])('%s prints %s', async (code, value) => {
    expect(await print(code)).toEqual({ status: 'printed', value });
  });

  it('leaves its clock to no later job', async () => {
    await print('pass');
    expect(
      (
        await sandbox.call({
          code: 'from datetime import date\nf = lambda: date.__name__',
          args: '',
          expected: '"date"',
        })
      ).status,
    ).toBe('equal');
  });
});
