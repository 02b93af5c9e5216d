"""Reads StableHLO text with jaxlib's MLIR, and readies it for a consumer."""

import io
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from jaxlib import _jax, lapack
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import chlo, func, sdy, stablehlo
from jaxlib.version import __version__ as jaxlib_version

from .arrays import Array, mlir_type

RELEASE = f"jaxlib-{jaxlib_version}"


@cache
def context() -> Any:
    registry = ir.DialectRegistry()
    _jax_mlir_ext.register_dialects(registry)
    created = ir.Context()
    created.append_dialect_registry(registry)
    created.load_all_available_dialects()
    created.enable_multithreading(False)
    for dialect in (chlo, sdy, stablehlo):
        dialect.register_dialect(created)
    stablehlo.register_stablehlo_passes()
    return created


def load_libraries(text: str) -> None:
    """jaxlib binds LAPACK only when asked, and a call to it before that ends the process."""
    if "lapack_" in text:
        lapack.prepare_lapack_call("potrf_ffi", np.dtype(np.float32))


def parse(text: str) -> Any:
    """The module, which has passed StableHLO's own verifier."""
    load_libraries(text)
    return ir.Module.parse(text, context())


def bytecode(module: Any) -> bytes:
    buffer = io.BytesIO()
    module.operation.write_bytecode(buffer)
    return buffer.getvalue()


def run_passes(module: Any, *passes: str) -> None:
    pipeline = f"builtin.module({','.join(passes)})"
    passmanager.PassManager.parse(pipeline, context()).run(module.operation)


def operations(module: Any, name: str) -> list[Any]:
    """Every operation of that name, at any depth."""
    found = []

    def visit(operation: Any) -> Any:
        if operation.name == name:
            found.append(operation)
        return ir.WalkResult.ADVANCE

    module.operation.walk(visit)
    return found


def main_function(module: Any) -> Any:
    """It lives in the module's memory, so the caller must keep the module while it uses this."""
    return next(f for f in module.body if isinstance(f, func.FuncOp) and f.name.value == "main")


def argument_types(inputs: Sequence[Array]) -> str:
    return ",".join(mlir_type(array) for array in inputs)


def specialised(text: str, types: str) -> Any:
    """The module, with each `?` replaced by the size that these argument types give it."""
    module = parse(text)
    if all(argument.has_static_shape for argument in main_function(module).type.inputs):
        return module
    run_passes(module, f"stablehlo-refine-arguments{{types='{types}'}}")
    truncates = bool(operations(module, "stablehlo.set_dimension_size"))
    # This also checks the module's assertions on sizes, and removes them.
    static = _jax.mlir.refine_polymorphic_shapes(
        bytecode(module), enable_shardy=True, validate_static_shapes=not truncates
    )
    return ir.Module.parse(static, context())


def replace_results(main: Any, values: Sequence[Any]) -> None:
    returned = list(main.entry_block)[-1]
    with main.context, ir.InsertionPoint(returned), returned.location:
        func.ReturnOp(values)
        signature = ir.FunctionType.get(main.type.inputs, [value.type for value in values])
        main.attributes["function_type"] = ir.TypeAttr.get(signature)
        if "res_attrs" in main.attributes:
            added = [ir.DictAttr.get({})] * (len(values) - len(main.result_attrs))
            main.attributes["res_attrs"] = ir.ArrayAttr.get([*main.result_attrs, *added])
    returned.erase()


def allow_exact_top_k(module: Any) -> None:
    """Lets a CPU run the `ApproxTopK` calls that are meant for a TPU."""
    for call in operations(module, "stablehlo.custom_call"):
        if call.attributes["call_target_name"].value == "ApproxTopK":
            config = {entry.name: entry.attr for entry in call.attributes["mhlo.backend_config"]}
            config["is_fallback"] = ir.BoolAttr.get(True, context())
            call.attributes["mhlo.backend_config"] = ir.DictAttr.get(config, context())
