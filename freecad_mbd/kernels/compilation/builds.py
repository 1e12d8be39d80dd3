"""The builds of the kernels. A process loads only those that it needs.

The full build runs the commands of dispatch.py, and the smooth one runs them too and compiles sooner. The
queries about solids and the time stepper have a build each.

The smooth build is for models without friction, stops, contacts, cables and flexible bodies. It is the same
source, partially evaluated: the counts that are zero in such a model are replaced by 0, and the loops and
branches that then cannot run are removed. A kernel that only they called is never compiled. All arithmetic is
left as it is, and fused alike, so both builds give the same bits.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import TYPE_CHECKING

from ..codes import SOLID_COMMANDS, STEPPING_COMMANDS

if TYPE_CHECKING:
    from ..workspace import Workspace

FULL, SMOOTH, SOLIDS, STEPPING = "full", "smooth", "solids", "stepping"
# Fields of the Workspace. If all are zero when a command starts, no kernel makes any of them positive.
ZERO_IF_SMOOTH = (
    "site_count",
    "contact_count",
    "pair_count",
    "level_count",
    "active_count",
    "site_island_count",
    "island_size",
    "is_recursive",
    "row_count",
    "segment_count",
    "part_count",
)

_counts = operator.attrgetter(*ZERO_IF_SMOOTH)
_COMPARISONS: dict[type[ast.cmpop], Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def build_of(command: int) -> str:
    return STEPPING if command >= STEPPING_COMMANDS else SOLIDS if command >= SOLID_COMMANDS else FULL


def build_for(w: Workspace) -> str:
    """The least build that can run the commands of dispatch.py on a workspace as it is now."""
    return FULL if any(_counts(w)) else SMOOTH


def smooth_version(kernel: FunctionType) -> FunctionType:
    version = FunctionType(_smooth_code(kernel.__code__.co_filename)[kernel.__name__], kernel.__globals__)
    # A process may load both builds, and the linker would take two symbols of one name for the same code.
    version.__qualname__ = f"{SMOOTH}_{kernel.__qualname__}"
    return version


@cache
def _smooth_code(filename: str) -> dict[str, CodeType]:
    """The code of each function in a file, by name."""
    tree = ast.fix_missing_locations(_ConstantFolder().visit(ast.parse(Path(filename).read_bytes())))
    constants = compile(tree, filename, "exec").co_consts
    return {code.co_name: code for code in constants if isinstance(code, CodeType)}


def _integer(node: ast.expr) -> int | None:
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


class _ConstantFolder(ast.NodeTransformer):
    """Makes conditions constant where it can. Python's own compiler then drops the unreachable code."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return ast.Constant(0) if node.attr in ZERO_IF_SMOOTH and isinstance(node.ctx, ast.Load) else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        left, right = _integer(node.left), _integer(node.comparators[0])
        if len(node.ops) > 1 or left is None or right is None:
            return node
        return ast.Constant(_COMPARISONS[type(node.ops[0])](left, right))

    def visit_For(self, node: ast.For) -> ast.stmt:
        self.generic_visit(node)
        match node:
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=[end]), orelse=[]) if _is_zero(end):
                return ast.Pass()
        return node


def _is_zero(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_zero(node.body) and _is_zero(node.orelse)
    return _integer(node) == 0
