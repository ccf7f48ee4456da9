"""Answers one call. The engine rewinds Python's memory after each, so nothing here cleans up."""

import ast
import builtins
import copy
import gc
import io
import json
import random
import sys

PLAIN_TYPES = (
    bool, bytearray, bytes, complex, dict, float, frozenset, int, list, range, set, slice, str, tuple,
)
PLAIN_FUNCTIONS = (
    abs, all, any, bin, chr, divmod, enumerate, filter, hex, iter, len, map, max, min, oct, ord, pow,
    repr, reversed, round, sorted, sum, zip,
)

# With only these, an expression cannot make an object that equals everything, nor reach `f`.
PLAIN_NAMES = {each.__name__: each for each in PLAIN_TYPES + PLAIN_FUNCTIONS}
PLAIN_ATTRIBUTES = {name for kind in PLAIN_TYPES for name in dir(kind) if not name.startswith('_')}


class Discard(io.TextIOBase):
    """Takes what is printed, up to a limit."""

    def __init__(self, room):
        self.room = room

    def write(self, text):
        self.room -= len(text)
        if self.room < 0:
            raise OSError('it printed too much')
        return len(text)


def evaluate(tree, names):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in PLAIN_ATTRIBUTES:
            raise AttributeError(f'a plain value cannot use .{node.attr}')
    program = compile(ast.Expression(tree), '<answer>', 'eval')
    return eval(program, {**names, '__builtins__': dict(PLAIN_NAMES)})


def read_value(text):
    return evaluate(ast.parse(text.strip(), '<answer>', 'eval').body, {})


def read_arguments(text, scope):
    call = ast.parse(f'f({text}\n)', '<answer>', 'eval').body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise SyntaxError('these are not the arguments of one call')
    # Copies of the code's own variables, so that an argument can read them but not change them.
    names = {
        node.id: copy.deepcopy(scope[node.id])
        for node in ast.walk(call)
        if isinstance(node, ast.Name) and type(scope.get(node.id)) in PLAIN_TYPES
    }
    call.func.id = '<arguments>'
    return evaluate(call, {**names, call.func.id: lambda *values, **named: (values, named)})


def call_function(code, args):
    scope = {'__name__': 'problem', '__builtins__': builtins}
    exec(compile(code, '<code>', 'exec'), scope)
    if 'f' not in scope:
        raise NameError('the code defines no function named f')
    values, named = read_arguments(args, scope)
    return scope['f'](*values, **named)


def describe(error):
    if isinstance(error, MemoryError):
        return 'MemoryError: it needed more memory than the sandbox has'
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f'{type(error).__name__}: {detail}' if detail else type(error).__name__


def show(value):
    try:
        return repr(value)
    except (MemoryError, RecursionError, ValueError):
        return f'a very large {type(value).__name__}'


def judge(code, args, expected):
    try:
        wanted = read_value(expected)
    except Exception as error:
        return 'no-value', describe(error)
    try:
        value = call_function(code, args)
        return 'equal' if value == wanted else 'different', show(value)
    except BaseException as error:
        return 'threw', describe(error)


def respond(request):
    call = json.loads(request)
    limits = call.pop('limits')
    sys.stdout = sys.stderr = Discard(limits['printedCharacters'])
    status, text = judge(**call)
    if len(text) > limits['valueCharacters']:
        text = text[: limits['valueCharacters']] + '…'
    # Half of a surrogate pair has no UTF-8.
    return f'{status} {text}'.encode(errors='backslashreplace').decode()


# The gate would stop these anyway. This way they fail as Python errors, and at once.
for bridge in ('js', 'pyodide_js', 'pyodide', '_pyodide', '_pyodide_core', 'ctypes', '_ctypes'):
    for loaded in [name for name in sys.modules if name.startswith(bridge + '.')]:
        del sys.modules[loaded]
    sys.modules[bridge] = None
sys.meta_path = [finder for finder in sys.meta_path if type(finder).__name__ != 'JsFinder']

sys.stdin = io.StringIO()
random.seed(0)
# Pyodide's own objects must not be collected during a call: freeing them calls JavaScript.
gc.collect()
gc.freeze()
