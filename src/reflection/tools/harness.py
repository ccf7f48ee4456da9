"""Answers one call. The engine rewinds Python's memory after each, so nothing here cleans up."""

import ast
import builtins
import contextlib
import copy
import datetime
import gc
import importlib
import io
import json
import math
import random
import re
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

USUAL_MODULES = {'calendar', 'math', 're', 'statistics'}
USUAL_NAMES = {
    name: module
    for module, names in {
        'datetime': 'date datetime time timedelta',
        'fractions': 'Fraction',
        'math': 'ceil comb factorial floor gcd lcm log pi prod sqrt',
        'statistics': 'mean median mode stdev',
    }.items()
    for name in names.split()
}


class Printed(io.StringIO):
    """Takes what is printed, up to a limit."""

    def __init__(self, room):
        super().__init__()
        self.room = room

    def write(self, text):
        self.room -= len(text)
        if self.room < 0:
            raise OSError('it printed too much')
        return super().write(text)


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


def set_clock(now):
    """Gives a program the user's local time, which the sandbox cannot look up."""

    class Date(datetime.date):
        today = classmethod(lambda cls: cls.fromisoformat(now[:10]))

        def __sub__(self, other):
            return super().__sub__(other.date() if isinstance(other, DateTime) else other)

    class DateTime(datetime.datetime):
        # From midnight, "days until" is not one short.
        today = classmethod(lambda cls: cls.fromisoformat(now[:10]))
        now = classmethod(lambda cls, tz=None: cls.fromisoformat(now).replace(tzinfo=tz))

        def __sub__(self, other):
            return self.date() - other if isinstance(other, Date) else super().__sub__(other)

    datetime.date, datetime.datetime = Date, DateTime


def program_scope(tree):
    """Models often leave out an import, so a program gets the usual ones that it names."""
    scope = {'__name__': '__main__', '__builtins__': builtins, 'today': datetime.date.today()}
    for name in {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}:
        if name in USUAL_NAMES:
            scope[name] = getattr(importlib.import_module(USUAL_NAMES[name]), name)
        elif name in USUAL_MODULES:
            scope[name] = importlib.import_module(name)
    return scope


def run(code, now):
    """Runs a program as a notebook does, which prints a last line that is only a value."""
    try:
        tree = ast.parse(code, '<program>')
        set_clock(now)
        scope = program_scope(tree)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, '<program>', 'exec'), scope)
        value = last and eval(compile(ast.Expression(last.value), '<program>', 'eval'), scope)
        if value is not None:
            print(value)
        return 'printed', sys.stdout.getvalue().strip()
    except BaseException as error:
        return 'threw', describe(error)


def leading_literal(text):
    """Reads the value that opens a text, such as the 3 of "3, because 1 + 2 is 3"."""
    text = re.sub(r'^(true|false)\b', lambda word: word[0].title(), text)
    for end in reversed([match.start() for match in re.finditer(r'[.,;`]?(\s|$)', text)]):
        # What follows "19 - 5" or "(1, 2) or" is no remark, so the value is not known.
        if not re.match(r'\s*([-+*/=<>\d]|or\b)', text[end:]):
            with contextlib.suppress(SyntaxError, ValueError):
                return ast.literal_eval(text[:end].rstrip('.,;'))
    raise ValueError('no value')


def is_close(value, wanted):
    if isinstance(wanted, float) and isinstance(value, (int, float)):
        places = len(repr(wanted).partition('.')[2])
        return math.isclose(value, wanted) or (places > 1 and round(value, places) == wanted)
    return value == wanted


def define(code):
    """Runs the code's statements, and passes over a demonstration that fails."""
    scope = {'__name__': 'answer', '__builtins__': builtins}
    for statement in ast.parse(code, '<answer>').body:
        if isinstance(statement, (ast.Expr, ast.Assert, ast.While)):
            continue
        try:
            exec(compile(ast.Module([statement], []), '<answer>', 'exec'), scope)
        except Exception:
            if isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)):
                raise
    return scope


def test(code, call, expected):
    try:
        tree = ast.parse(call, mode='eval').body
        values = [ast.literal_eval(value) for value in tree.args]
        named = {each.arg: ast.literal_eval(each.value) for each in tree.keywords}
        wanted = leading_literal(expected)
    except Exception as error:
        return 'no-value', describe(error)
    try:
        value = define(code)[tree.func.id](*values, **named)
        # An example does not say whether its function returns the value or prints it.
        is_printed = value is None and sys.stdout.getvalue().strip() == str(wanted)
        if is_printed or is_close(value, wanted):
            return 'equal', show(wanted)
        return 'different', f'{show(value)}, not {show(wanted)}'
    except (ImportError, EOFError, PermissionError) as error:
        # The sandbox lacks something, which is no fault of the code.
        return 'no-value', describe(error)
    except BaseException as error:
        return 'threw', describe(error)


def respond(request):
    call = json.loads(request)
    limits = call.pop('limits')
    sys.stdout, sys.stderr = (Printed(limits['printedCharacters']) for _ in range(2))
    status, text = (judge if 'args' in call else test if 'call' in call else run)(**call)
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
