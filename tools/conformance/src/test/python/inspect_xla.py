"""Answers each line of JSON, which holds a module, with one that tells what XLA makes of it."""

import json
import os
import sys

import numpy as np
from xop_backends import modules, xla
from xop_backends.arrays import DTYPES, mlir_element_type

BY_MLIR_NAME = {mlir_element_type(dtype): dtype for dtype in DTYPES.values()}


def reused_arguments(executable, types):
    """Runs once, and gives the arguments whose memory a result now occupies."""
    placed = executable.place([np.zeros(t.shape, BY_MLIR_NAME[str(t.element_type)]) for t in types])
    # Memory that XLA shares with NumPy cannot be donated, so make XLA's own copies.
    placed = [array.copy() for array in placed]
    before = [array.unsafe_buffer_pointer() for array in placed]
    after = {result.unsafe_buffer_pointer() for result in executable.launch(placed)}
    return [position for position, address in enumerate(before) if address in after]


def inspect(request):
    module = modules.specialised(request["module"], request["types"])
    executable = xla.Executable(module, request["devices"])
    types = modules.main_function(module).type.inputs
    return {
        "hlo": executable.optimised_hlo(),
        "scratch": executable.scratch_bytes(),
        "reused": reused_arguments(executable, types) if request["run"] else [],
    }


os.environ["XOP_DEVICES"] = "8"
for line in sys.stdin:
    print(json.dumps(inspect(json.loads(line))), flush=True)
