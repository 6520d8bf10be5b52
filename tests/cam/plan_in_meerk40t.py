"""Load cut files into MeerK40t, with its dummy device and no window, and print as JSON what it would do with each.

Each file is planned twice: with no operations, as on a first start, and with MeerK40t's usual set.

Run it as a program, with the home folder set to a temporary one: MeerK40t keeps its settings there.
"""

import json
import sys

from meerk40t.core import core, svg_io
from meerk40t.core.cutcode.cutcode import CutCode
from meerk40t.device import basedevice, dummydevice
from meerk40t.dxf.plugin import plugin as dxf_plugin
from meerk40t.kernel import Kernel


def start_kernel():
    kernel = Kernel("MeerK40t", "0", "MeerK40t", ansi=False, ignore_settings=True)
    for plugin in (basedevice.plugin, dummydevice.plugin, core.plugin, svg_io.plugin, dxf_plugin):
        kernel.add_plugin(plugin)
    kernel(partial=True)
    kernel.console("service device start dummy 0\n")
    return kernel


def plan(kernel, path, with_operations):
    """The operations that hold each element, in the file's order, and the planned moves with their colours."""
    elements = kernel.elements
    elements.clear_all()
    if with_operations:
        elements.load_default(performclassify=False)
    elements.load(path)
    nodes = [node for node in elements.elem_branch.flat() if node.type.startswith("elem")]
    holders = [[op.type for op in elements.ops() for child in op.children if child.node is node] for node in nodes]
    layers = [node.label if path.endswith(".dxf") else node.parent.id for node in nodes]
    kernel.console("plan clear copy preprocess validate blob preopt optimize\n")
    steps = [step for step in kernel.planner.default_plan.plan if isinstance(step, CutCode)]
    moves = [[move.color.hexrgb, *move.start, *move.end] for step in steps for move in step.flat()]
    return {"layers": layers, "holders": holders, "marks": len(list(elements.regmarks())), "moves": moves}


if __name__ == "__main__":
    kernel = start_kernel()
    print(json.dumps({path: [plan(kernel, path, ready) for ready in (False, True)] for path in sys.argv[1:]}))
    kernel()
