"""The bundle's entry point."""

import multiprocessing
import runpy
import sys

from jigsawstudio.cli import main

if __name__ == "__main__":
    # The window compiles its kernels in a child process, which in a bundle is this same program.
    multiprocessing.freeze_support()
    if sys.argv[1:3] == ["-m", "jigsawstudio.readers.pdf.worker"]:  # so is the child that reads a PDF
        runpy.run_module(sys.argv[2], run_name="__main__")
    else:
        main()
