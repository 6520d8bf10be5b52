"""The bundle's entry point."""

import multiprocessing

from jigsawstudio.cli import main

if __name__ == "__main__":
    # The window compiles its kernels in a child process, which in a bundle is this same program.
    multiprocessing.freeze_support()
    main()
