import subprocess
import sys

SCRIPT = """
import gc
from jigsawstudio import Design, generate
from jigsawstudio.geometry.kernel import _Kernel
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.warmup import warm_up
from jigsawstudio.styles.registry import STYLES

def compiled():
    kernels = [thing for thing in gc.get_objects() if isinstance(thing, _Kernel)]
    return {kernel.function: len(kernel.compiled.signatures) for kernel in kernels}

warm_up()
before = compiled()
for style in STYLES:
    generate(Design(style=style, pieces=20))
generate(Design(style="starfish", pieces=20, picture=Picture(gallery_asset("koi")), guides=Guides(follow=1)))
print([function.__name__ for function, count in compiled().items() if count != before.get(function)])
"""


def test_no_style_needs_a_kernel_that_warming_up_left_out():
    """Compiling one later would freeze the window."""
    assert subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout == "[]\n"
