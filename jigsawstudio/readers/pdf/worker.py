"""The child process that reads a PDF. Its arguments are the file with the question, and the file for the answer."""

import pickle
import sys
from pathlib import Path

from jigsawstudio.model.asset import MEGABYTE
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.pdf.objects import read_first_page
from jigsawstudio.readers.shapes import FileContents

MOST_MEMORY = 1024 * MEGABYTE


def answer_question(question: Path, answer: Path) -> None:
    """The question is a PDF's bytes and a Budget. The answer is its FileContents, or the reason for refusing it."""
    data, budget = pickle.loads(question.read_bytes())
    _limit_memory()
    result: FileContents | str
    try:
        result = read_first_page(data, budget)
    except InputError as error:
        result = str(error)
    answer.write_bytes(pickle.dumps(result))


def _limit_memory() -> None:
    """Only Linux enforces such a limit. Elsewhere the limit on time is the only one."""
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        if ceiling == resource.RLIM_INFINITY or in_use + MOST_MEMORY < ceiling:
            resource.setrlimit(resource.RLIMIT_AS, (in_use + MOST_MEMORY, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # pdfium aborts when memory runs out


if __name__ == "__main__":
    answer_question(*map(Path, sys.argv[-2:]))
