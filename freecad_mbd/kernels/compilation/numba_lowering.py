"""Lowering a kernel to LLVM's code, with what is true of all kernels and numba cannot know."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.ir import Jump

_KERNELS = __package__.rpartition(".")[0]


def _modules(*names: str) -> tuple[str, ...]:
    return tuple(f"{_KERNELS}.{name}" for name in names)


# Their loops run over the few links of a cluster, so unrolling and vectorising only add tests.
_WITH_SHORT_LOOPS = _modules(
    "kinematics.",
    "dynamics.articulated_inertia",
    "dynamics.inertia_recursion",
    "dynamics.forward_dynamics",
    "dynamics.force_elements",
)
# In these, `a * b + c` is rounded once where the processor can. A product that has a name is not fused.
_FUSED = _WITH_SHORT_LOOPS + _modules(
    "spatial_algebra", "block_algebra", "matrices", "integrators.dop853", "compilation.numba_sines"
)


@lru_cache(maxsize=2)
def _alias_tag(module: Any, kind: str) -> Any:
    node, offset = module.add_metadata, ir.IntType(64)(0)
    scalar = node([kind, node(["kernels"]), offset])
    return node([scalar, scalar, offset])


class _Builder(ir.IRBuilder):
    """No memory holds both integers and floats, so storing one kind leaves the other in its register."""

    def _with_alias_tag(self, access: Any, kind: Any) -> Any:
        name = str(kind.element if isinstance(kind, ir.VectorType) else kind)
        if name in ("double", "i64"):
            access.set_metadata("tbaa", _alias_tag(self.module, name))
        return access

    def load(self, *arguments: Any, **options: Any) -> Any:
        value = super().load(*arguments, **options)
        return self._with_alias_tag(value, value.type)

    def store(self, value: Any, *arguments: Any, **options: Any) -> Any:
        return self._with_alias_tag(super().store(value, *arguments, **options), value.type)


class _FusingBuilder(_Builder):
    """Fuses as the source is written. LLVM's own choice depends on inlining, and so on the build."""

    def _is_product(self, value: Any) -> bool:
        return getattr(value, "opname", None) == "fmul" and not hasattr(value, "has_name")

    def _fused(self, a: Any, b: Any, c: Any) -> Any:
        suffix = f"v{a.type.count}f64" if isinstance(a.type, ir.VectorType) else "f64"
        signature = ir.FunctionType(a.type, [a.type] * 3)
        function = cgutils.get_or_insert_function(self.module, signature, f"llvm.fmuladd.{suffix}")
        return self.call(function, [a, b, c])

    def fadd(self, a: Any, b: Any, *arguments: Any, **options: Any) -> Any:
        if self._is_product(b):
            return self._fused(b.operands[0], b.operands[1], a)
        if self._is_product(a):
            return self._fused(a.operands[0], a.operands[1], b)
        return super().fadd(a, b, *arguments, **options)

    def fsub(self, a: Any, b: Any, *arguments: Any, **options: Any) -> Any:
        if self._is_product(b):
            return self._fused(self.fneg(b.operands[0]), b.operands[1], a)
        if self._is_product(a):
            return self._fused(a.operands[0], a.operands[1], self.fneg(b))
        return super().fsub(a, b, *arguments, **options)


class _Lower(lowering.Lower):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        is_fused = description.modname.startswith(_FUSED)
        self.builder.__class__ = _FusingBuilder if is_fused else _Builder
        for name in ("memset", "memcpy", "memmove"):  # the call would take longer than the loop
            set.add(self.function.attributes, f'"no-builtin-{name}"')

    def storevar(self, value: Any, name: str, *arguments: Any, **options: Any) -> None:
        if not name.startswith("$") and getattr(value, "opname", None) == "fmul":
            value.has_name = True
        super().storevar(value, name, *arguments, **options)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "iternext" and self.typeof(expression.value.name) == types.range_iter64_type:
            return self._next_of_range(result, self.loadvar(expression.value.name))
        return super().lower_expr(result, expression)

    def _next_of_range(self, result: Any, iterator: Any) -> Any:
        """With one counter, where numba has two."""
        builder = self.builder
        state = self.context.make_helper(builder, types.range_iter64_type, iterator)
        value, step, stop = builder.load(state.iter), state.step, state.stop
        builder.store(builder.add(value, step, flags=["nsw"]), state.iter)
        pair = self.context.make_helper(builder, result)
        pair.first = value
        pair.second = builder.select(
            builder.icmp_signed(">", step, step.type(0)),
            builder.icmp_signed("<", value, stop),
            builder.icmp_signed(">", value, stop),
        )
        return pair._getvalue()

    def lower_inst(self, instruction: Any) -> None:
        super().lower_inst(instruction)
        if isinstance(instruction, Jump) and self.fndesc.modname.startswith(_WITH_SHORT_LOOPS):
            blocks = self.function.blocks
            if blocks.index(self.blkmap[instruction.target]) <= blocks.index(self._start):
                self.builder.block.terminator.set_metadata("llvm.loop", self._plain_loop())

    def pre_block(self, block: Any) -> None:
        self._start = self.builder.block
        super().pre_block(block)

    def _plain_loop(self) -> Any:
        node = self.module.add_metadata
        rolled = node(["llvm.loop.unroll.runtime.disable"])
        scalar = node(["llvm.loop.isvectorized", ir.IntType(32)(1)])
        loop = node(["plain loop"])
        loop.operands = loop, rolled, scalar  # LLVM wants it to name itself first
        return loop


@register_pass(mutates_CFG=True, analysis_only=False)
class KernelLowering(typed_passes.NativeLowering):
    _name = "kernel_lowering"

    @property
    def lowering_class(self) -> type:
        return _Lower
