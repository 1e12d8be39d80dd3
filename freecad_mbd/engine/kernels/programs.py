"""A register machine that evaluates laws, by the rules of model/laws/operations.py.

Interpreted Python raises where compiled code returns nan or inf, so every such case is guarded.
"""

import math

from .arrays import Floats, Ints

# An instruction is five ints: the operation, the register that it writes, and three operands. These
# are registers, except for INPUT and CHANNEL (a slot) and PIECES (a register, then a place in the data).
WIDTH = 5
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
PYTHON = 24  # plus the index of the function

LARGEST_EXPONENT = 709.78  # exp overflows just beyond this


class Programs:
    program_starts: Ints  # where each program begins in the code, and where the last one ends
    program_code: Ints
    program_results: Ints  # the register that holds each program's value
    program_registers: Floats  # constants are loaded once, and never written
    program_pieces: Floats  # for each curve: its count of knots and of powers, the knots, the rows
    program_inputs: Floats  # time, position, velocity, state
    program_arguments: Floats  # time, position and velocity for a Python function
    output_row: Floats


def run_program(w: Programs, program: int) -> float:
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
            value = on_pieces(w, code[at + 3], registers[code[at + 2]])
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
                value = a if math.isnan(a) else b if a != 0.0 else registers[code[at + 4]]
            elif operation < PYTHON:
                value = function_value(operation, a, b)
            else:
                w.program_arguments[0] = a
                w.program_arguments[1] = b
                w.program_arguments[2] = registers[code[at + 4]]
                value = call_python(w, operation - PYTHON)
        registers[code[at + 1]] = value
    value = registers[w.program_results[program]]
    return value if abs(value) < math.inf else math.nan


def call_python(w: Programs, index: int) -> float:
    law = w.python_laws[index]  # type: ignore[attr-defined]
    return law(w.program_arguments[0], w.program_arguments[1], w.program_arguments[2])


def on_pieces(w: Programs, start: int, x: float) -> float:
    if not abs(x) < math.inf:
        return math.nan
    data = w.program_pieces
    count = int(data[start])
    powers = int(data[start + 1])
    knots = start + 2
    piece = 0
    beyond = count
    while piece < beyond:
        middle = (piece + beyond) // 2
        if x < data[knots + middle]:
            beyond = middle
        else:
            piece = middle + 1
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
        return float(math.floor(a)) if size < 1e16 else a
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
    if exponent == 2.0:
        return base * base
    if not abs(exponent) < math.inf or (base == 0.0 and exponent < 0.0):
        return math.nan
    if base < 0.0 and exponent % 1.0 != 0.0:
        return math.nan
    if base != 0.0 and exponent * math.log(abs(base)) > LARGEST_EXPONENT:
        return -math.inf if base < 0.0 and exponent % 2.0 != 0.0 else math.inf
    return math.pow(base, exponent)
