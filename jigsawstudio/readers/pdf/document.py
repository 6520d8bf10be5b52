"""The shapes of a PDF's first page, read in a process of its own.

pdfium unpacks a whole page before anything can be counted, cannot be interrupted, and is not safe in threads. In a
child process, a file that would take minutes or gigabytes is stopped and refused.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.budget import Budget
from jigsawstudio.readers.shapes import FileContents

WORKER = "jigsawstudio.readers.pdf.worker"
"""The module that the child process runs."""
MOST_SECONDS = 60
_HEADER_REACH = 1024
"""Viewers accept this many bytes before the header."""


def read_contents(data: bytes, budget: Budget) -> FileContents:
    """The shapes that the first page paints, in points."""
    if b"%PDF-" not in data[:_HEADER_REACH]:
        raise InputError("it is not PDF: save it as PDF or SVG (Illustrator: tick Create PDF Compatible File)")
    with tempfile.TemporaryDirectory() as folder:
        question, answer = Path(folder, "question"), Path(folder, "answer")
        question.write_bytes(pickle.dumps((data, budget)))
        try:
            subprocess.run(
                [sys.executable, "-m", WORKER, question, answer],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=MOST_SECONDS,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"it takes more than {MOST_SECONDS} seconds to read: simplify it") from None
        except subprocess.CalledProcessError:
            raise InputError("it is damaged, or needs too much memory: simplify it, or save it as SVG") from None
        result = pickle.loads(answer.read_bytes())
    if isinstance(result, str):
        raise InputError(result)
    return result
