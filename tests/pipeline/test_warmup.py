import os
import subprocess
import sys

from jigsawstudio.pipeline import warmup

SCRIPT = """
import gc
from jigsawstudio import Design, Packing, generate
from jigsawstudio.geometry.kernel import Kernel
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.warmup import warm_up
from jigsawstudio.styles.registry import STYLES

def compiled():
    kernels = [thing for thing in gc.get_objects() if isinstance(thing, Kernel)]
    return {kernel.__wrapped__: len(kernel._entries) for kernel in kernels}

warm_up()
before = compiled()
for style in STYLES:
    generate(Design(style=style, pieces=20))
generate(Design(style="maze", settings={"flow": 1.0}, size=(90, 60), pieces=6), force=True)
generate(Design(style="starfish", pieces=20, picture=Picture(gallery_asset("koi")), guides=Guides(follow=1)))
generate(Design(size=(200, 150), pieces=40, packing=Packing(None, cover=0.45)))
print([function.__name__ for function, count in compiled().items() if count != before.get(function, 0)])
"""


def test_no_style_needs_a_kernel_that_warming_up_left_out():
    """Compiling one later would freeze the window."""
    assert subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_it_is_warm_until_a_kernels_file_changes(tmp_path, monkeypatch):
    source = tmp_path / "loops.py"
    source.touch()
    monkeypatch.setattr(warmup, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(warmup, "KERNEL_FILES", {str(source)})
    assert not warmup.is_warm()
    warmup.warm_up()
    assert warmup.is_warm()
    os.utime(source, (0, 0))
    assert not warmup.is_warm()
