"""Optimises a compiled function once, together with all that it calls.

Numba makes machine code for each function, and again for that function inside each of its callers. Here a function
that only compiled code calls stops at LLVM's bitcode, as a `Part`. One that Python calls, or a hook, is a `Whole`.
"""

import copy
import functools
import secrets
from types import BuiltinFunctionType
from typing import Any

from llvmlite import binding
from numba import _dynfunc, types
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder

ADDRESS_MARK = "numba.dynamic.globals"

# For closures, `with`, array expressions and literal types, which our own code does without.
NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)


class Part(JITCodeLibrary):
    """A function's bitcode, after that of all its callees."""

    _shared_module: Any

    def __init__(self, codegen: Any, name: str, code: Any = None) -> None:
        super().__init__(codegen, name)
        self.code, self._finalized = code, code is not None
        self._own: list[bytes] = []

    def add_ir_module(self, module: Any) -> None:
        self._own.append(binding.parse_assembly(str(module)).as_bitcode())

    def finalize(self) -> None:
        pieces: list[bytes] = []
        for callee in dict.fromkeys(self._linking_libraries):
            pieces += callee.code if isinstance(callee, Part) else [callee._get_module_for_linking().as_bitcode()]
        self.code, self._finalized = list(dict.fromkeys(pieces + self._own)), True

    def _linked(self, linkage: str, but_for: tuple[str, ...] = ()) -> Any:
        module = self._final_module.clone()
        for piece in reversed(self.code):  # the linker leaves out what nothing has asked for yet
            module.link_in(binding.parse_bitcode(piece))
        for function in module.functions:
            if not function.is_declaration and function.name not in but_for:
                function.linkage = linkage
        return module

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way, such as a plug-in."""
        self._shared_module = self._shared_module or self._linked("linkonce_odr")
        return self._shared_module

    def executable(self, description: Any, environment: Any) -> Any:
        """Numba knows a compiled function by the Python function that calls it, so even a part needs one."""
        self._ensure_finalized()
        return self._python_function(description, environment, 0)

    def _python_function(self, description: Any, environment: Any, address: int) -> Any:
        return _dynfunc.make_function(description.lookup_module(), self.name, "", address, environment, (self,))


class Whole(Part):
    """The machine code of a function and all its callees."""

    def executable(self, description: Any, environment: Any) -> Any:
        if not self._finalized:
            self.finalize()
            self.code = self._machine_code(description)
        engine = self.codegen._engine
        engine._ee.add_object_file(binding.ObjectFileRef.from_data(self.code))
        engine.finalize_object()
        self.codegen.set_env(description.env_name, environment)
        wrapper = self.get_pointer_to_function(description.llvm_cpython_wrapper_name)
        return self._python_function(description, environment, wrapper)

    def _machine_code(self, description: Any) -> bytes:
        exported = description.llvm_func_name, description.llvm_cpython_wrapper_name
        module = self._linked("internal", but_for=exported)
        if not description.inline:  # or the wrapper for Python gets a copy of the function
            module.get_function(description.llvm_func_name).add_function_attribute("noinline")
        module.verify()
        passes, builder = self.codegen._module_pass_manager()
        passes.run(module, builder)
        self._dynamic_globals = [it.name for it in module.global_variables if it.name.startswith(ADDRESS_MARK)]
        return self.codegen._tm.emit_object(module)

    def get_pointer_to_function(self, name: str) -> int:
        return self.codegen._engine.get_function_address(name)


@functools.cache
def _remembering(typing: Any) -> Any:
    """A typing context that works out `a + b` and the like only once for the same types of number."""
    remembered = functools.cache(lambda function, arguments: typing.resolve_function_type(function, arguments, {}))

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        numbers = all(isinstance(kind, types.Integer | types.Boolean) for kind in arguments)
        if numbers and not keywords and isinstance(function, types.Function | BuiltinFunctionType):
            return remembered(function, tuple(arguments))
        return typing.resolve_function_type(function, arguments, keywords)

    context = copy.copy(typing)
    context.resolve_function_type = resolve
    return context


class PartCompiler(CompilerBase):
    library = Part

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.func_id.unique_id = secrets.randbits(48)  # Numba's serial numbers recur in code from other processes
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_name)
        state.targetctx = state.targetctx.subtarget(get_executable=_executable)
        state.typingctx = _remembering(state.targetctx.typing_context)
        passes = DefaultPassBuilder.define_nopython_pipeline(state)
        passes.passes = [step for step in passes.passes if step[0] not in NEEDLESS_PASSES]
        passes.finalize()
        return [passes]


class WholeCompiler(PartCompiler):
    library = Whole


def _executable(library: Part, description: Any, environment: Any) -> Any:
    return library.executable(description, environment)
