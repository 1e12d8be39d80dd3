"""A register machine that evaluates laws, by the rules of model/laws/operations.py.

Interpreted Python raises where compiled code returns nan or inf, so every such case is guarded.
"""

import math

from .workspace.evaluation_fields import Programs

# An instruction is six ints: the operation, the register that it writes, three operands, and its guard or -1.
# Operands are registers, but for INPUT and CHANNEL (a slot) and PIECES (a register, and a place in the data).
WIDTH = 6
INPUT = 0
CHANNEL = 1
ADD = 2
SUBTRACT = 3
MULTIPLY = 4
DIVIDE = 5
LESS = 6
AT_MOST = 7
SELECT = 8
PIECES = 9
POWER = 10
ATAN2 = 11
FLOOR = 12
SQRT = 13
EXP = 14
LN = 15
SIN = 16
COS = 17
TAN = 18
ASIN = 19
ACOS = 20
SINH = 21
COSH = 22
TANH = 23
MUTE = 24  # silences its guard, which is in a branch not taken, if its first two operands are equal
PYTHON = 25  # plus the index of the function

# Kinds of guard (see integrators/law_guards.py). The first three have corners, and the others are smooth.
COMPARISON, STAIR, PIECE, WAVE, EXPONENTIAL, HIGH_POWER, POLE, ANGLE = range(8)
# A program ignores its guards, or notes the branches that they take, or keeps to those last noted.
UNGUARDED, CHOOSING, LOCKED = range(3)
ON_RAMP = 0.5  # the fraction of a branch that lies between two: a comparison is then neither true nor false

KINK = -1  # in place of a comparison's third operand: its branches meet, so it needs no ramp

LARGEST_EXPONENT = 709.78  # exp overflows just beyond this
WHOLE_FLOATS = 1e16  # every double beyond this is a whole number


def run_program(w: Programs, program: int) -> float:
    """A program's value, with no regard to its guards."""
    return run_guarded(w, program, UNGUARDED)


def run_guarded(w: Programs, program: int, mode: int) -> float:
    """The program's value for `program_inputs` and `output_row`; nan if it is not a finite number."""
    code = w.program_code
    registers = w.program_registers
    for at in range(w.program_starts[program], w.program_starts[program + 1], WIDTH):
        operation = code[at]
        if operation == INPUT:
            value = w.program_inputs[code[at + 2]]
        elif operation == CHANNEL:
            value = w.output_row[code[at + 2]]
        elif operation == PIECES:
            a = registers[code[at + 2]]
            value = on_piece(w, code[at + 3], piece_of(w, code[at + 3], a), a)
        else:
            a = registers[code[at + 2]]
            b = registers[code[at + 3]]
            if operation == ADD:
                value = a + b
            elif operation == SUBTRACT:
                value = a - b
            elif operation == MULTIPLY:
                value = 0.0 if a == 0.0 or b == 0.0 else a * b
            elif operation == SELECT:
                c = registers[code[at + 4]]
                is_blend = a != 0.0 and a != 1.0 and mode != UNGUARDED  # by a comparison on its ramp
                value = c + a * (b - c) if is_blend or math.isnan(a) else b if a != 0.0 else c
            elif operation == MUTE:
                if mode != UNGUARDED and a == b:
                    w.guard_signal[code[at + 5]] = math.nan
                continue
            elif operation < PYTHON:
                value = function_value(operation, a, b)
            else:
                w.program_arguments[0] = a
                w.program_arguments[1] = b
                w.program_arguments[2] = registers[code[at + 4]]
                value = call_python(w, operation - PYTHON)
        if mode != UNGUARDED and code[at + 5] >= 0:
            value = guarded_value(w, at, mode, value)
        registers[code[at + 1]] = value
    value = registers[w.program_results[program]]
    return value if abs(value) < math.inf else math.nan


def call_python(w: Programs, index: int) -> float:
    """Call a law that is a Python function. Compiled kernels do so through `python_callback`."""
    return w.python_laws[index](*w.program_arguments)  # type: ignore[attr-defined]


def guarded_value(w: Programs, at: int, mode: int, value: float) -> float:
    """Note the signal of an instruction's guard. Returns its value on the guard's branch."""
    code = w.program_code
    operation, guard, a = code[at], code[at + 5], w.program_registers[code[at + 2]]
    kind, b = w.guard_kind[guard], a if operation == PIECES else w.program_registers[code[at + 3]]
    if kind > PIECE:
        if kind == EXPONENTIAL and operation == POWER:
            a = b * math.log(a) if a > 0.0 else math.nan
        w.guard_signal[guard], w.guard_scale[guard] = (b, a) if operation == DIVIDE else (a, b)
        return value
    signal = w.guard_signal[guard] = a - b if kind == COMPARISON else a
    if not abs(signal) < math.inf:
        return value
    w.guard_scale[guard] = max(abs(a), abs(b))
    if kind != COMPARISON:
        w.guard_level[guard] = abs(a)
    if mode == CHOOSING:
        choose_branch(w, guard, code[at + 3], value)
    branch = w.guard_branch[guard]
    if math.isnan(branch):
        return value
    if branch % 1.0 != ON_RAMP:
        return on_piece(w, code[at + 3], int(branch), a) if kind == PIECE else branch
    if kind == COMPARISON and code[at + 4] == KINK:
        return value
    fraction = (signal - w.guard_low[guard]) / (w.guard_high[guard] - w.guard_low[guard])
    if kind == PIECE:
        before = on_piece(w, code[at + 3], int(branch), a)
        after = on_piece(w, code[at + 3], int(branch) + 1, a)
        return before + fraction * (after - before)
    return 1.0 - fraction if kind == COMPARISON else branch - ON_RAMP + fraction


def choose_branch(w: Programs, guard: int, pieces: int, value: float) -> None:
    """Note the branch that a guard's signal is on, and the band in which that holds."""
    kind, signal, ramp = w.guard_kind[guard], w.guard_signal[guard], w.guard_ramp[guard]
    if kind == STAIR:
        branch, low, high = value, value, value + 1.0
    elif kind == PIECE:
        piece, data = piece_of(w, pieces, signal), w.program_pieces
        branch = float(piece)
        low = data[pieces + 1 + piece] if piece > 0 else -math.inf
        high = data[pieces + 2 + piece] if piece < data[pieces] else math.inf
    else:
        branch, low, high = (value, -math.inf, 0.0) if value == 1.0 else (value, 0.0, math.inf)
    if signal - low < ramp:
        branch, low, high = ON_RAMP if kind == COMPARISON else branch - ON_RAMP, low - ramp, low + ramp
    elif high - signal < ramp:
        branch, low, high = ON_RAMP if kind == COMPARISON else branch + ON_RAMP, high - ramp, high + ramp
    else:
        low, high = low + ramp, high - ramp
    w.guard_branch[guard], w.guard_low[guard], w.guard_high[guard] = branch, low, high


def piece_of(w: Programs, start: int, x: float) -> int:
    """The piece of the table at `start` that holds x, by bisection of its knots."""
    piece, beyond = 0, int(w.program_pieces[start])
    while piece < beyond:
        middle = (piece + beyond) // 2
        if x < w.program_pieces[start + 2 + middle]:
            beyond = middle
        else:
            piece = middle + 1
    return piece


def on_piece(w: Programs, start: int, piece: int, x: float) -> float:
    """The value at x of one piece's polynomial, which also holds beyond that piece."""
    if not abs(x) < math.inf:
        return math.nan
    data = w.program_pieces
    count = int(data[start])
    powers = int(data[start + 1])
    knots = start + 2
    distance = x - data[knots + piece - 1 if piece > 0 else knots]
    highest = knots + count + (piece + 1) * powers - 1
    value = 0.0
    for k in range(powers):
        value = value * distance + data[highest - k]
    return value


def function_value(operation: int, a: float, b: float) -> float:
    """A function of one operand gets it as both a and b."""
    if math.isnan(a) or math.isnan(b):
        return math.nan
    size = abs(a)
    if operation == DIVIDE:
        return a / b if b != 0.0 else math.nan
    if operation == LESS:
        return 1.0 if a < b else 0.0
    if operation == AT_MOST:
        return 1.0 if a <= b else 0.0
    if operation == SIN:
        return math.sin(a) if size < math.inf else math.nan
    if operation == COS:
        return math.cos(a) if size < math.inf else math.nan
    if operation == POWER:
        return power_value(a, b)
    if operation == FLOOR:
        return float(math.floor(a)) if size < WHOLE_FLOATS else a
    if operation == SQRT:
        return math.sqrt(a) if a >= 0.0 else math.nan
    if operation == EXP:
        return math.exp(a) if a < LARGEST_EXPONENT else math.inf
    if operation == LN:
        return math.log(a) if a > 0.0 else math.nan
    if operation == TAN:
        return math.tan(a) if size < math.inf else math.nan
    if operation == ASIN:
        return math.asin(a) if size <= 1.0 else math.nan
    if operation == ACOS:
        return math.acos(a) if size <= 1.0 else math.nan
    if operation == ATAN2:
        return math.atan2(a + 0.0, b + 0.0)
    if operation == SINH:
        return math.sinh(a) if size < LARGEST_EXPONENT else a * math.inf
    if operation == COSH:
        return math.cosh(a) if size < LARGEST_EXPONENT else math.inf
    return math.tanh(a)


def power_value(base: float, exponent: float) -> float:
    """base ** exponent, with nan or infinity where Python would raise."""
    if exponent == 2.0:
        return base * base
    if not abs(exponent) < math.inf or (base == 0.0 and exponent < 0.0):
        return math.nan
    if base < 0.0 and exponent % 1.0 != 0.0:
        return math.nan
    if base != 0.0 and exponent * math.log(abs(base)) > LARGEST_EXPONENT:
        return -math.inf if base < 0.0 and exponent % 2.0 != 0.0 else math.inf
    return math.pow(base, exponent)
