"""Kernels as machine code: what passes in and out, and when the cache is trusted."""

import os
import subprocess
import sys
import threading
import tracemalloc
from typing import NamedTuple

import numpy as np
import pytest

from jigsawstudio.geometry.kernel import kernel


class Grid(NamedTuple):
    cells: np.ndarray
    origin: tuple[int, float]


@kernel
def echo(value):
    return value


@kernel
def stamp(grid, amount):
    grid.cells[grid.origin[0], 1] += amount * grid.origin[1]


@kernel
def count_up(count):
    numbers, listed, seen = np.empty(count, np.int64), [np.zeros(100_000)], {0}
    for index in range(count):
        listed.append(listed[0])
        seen.add(index)
        numbers[index] = len(seen) - 1
    return count > 0, numbers[::2]


@kernel
def fill_slowly(numbers):
    for index in range(1, len(numbers)):
        numbers[index] = np.cos(numbers[index - 1])


@pytest.mark.parametrize("value", [True, -(2**62), 0.1, 1 - 2j, np.float32(0.5), np.int16(-3), (1, (2.5, False)), ()])
def test_numbers_and_tuples_come_back_as_they_went_in(value):
    expected = value.item() if isinstance(value, np.generic) else value
    assert repr(echo(value)) == repr(expected)


TABLE = np.arange(12.0).reshape(3, 4)
RECORDS = np.array([(True, (1j, 2))], np.dtype([("is_set", bool), ("ends", complex, 2)], align=True))


@pytest.mark.parametrize(
    "array", [TABLE, TABLE.T, TABLE[::-1, 1::2], TABLE[:0], RECORDS, np.broadcast_to(np.complex64(1j), (2, 2))]
)
def test_arrays_of_any_layout_come_back_as_copies(array):
    result = echo(array)
    np.testing.assert_array_equal(result, array, strict=True)
    assert result.flags.writeable
    assert not np.shares_memory(result, array)


def test_a_kernel_writes_to_the_callers_array():
    cells = np.zeros((2, 4))
    assert stamp(Grid(cells[:, ::2], (1, 0.5)), 3) is None
    assert cells.tolist() == [[0, 0, 0, 0], [0, 0, 1.5, 0]]


def test_what_a_kernel_allocates_is_freed():
    assert count_up(5)[1].tolist() == [0, 2, 4]
    tracemalloc.start()
    for _ in range(20):
        count_up(100_000)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 100_000 < 1_200_000 < peak


@pytest.mark.parametrize(
    ("argument", "error", "words"),
    [
        (-1, ValueError, "negative"),
        (2**59, MemoryError, "Allocation"),
        (2**64, OverflowError, "int"),
        ("1", TypeError, "str"),
    ],
)
def test_errors_reach_the_caller(argument, error, words):
    with pytest.raises(error, match=words):
        count_up(argument)


def test_python_runs_while_a_kernel_does():
    numbers, is_half_filled = np.zeros(5_000_000), False
    thread = threading.Thread(target=fill_slowly, args=[numbers])
    thread.start()
    while thread.is_alive():
        is_half_filled |= numbers[1] > 0 and numbers[-1] == 0
    assert is_half_filled


def run(folder, code):
    """What the code prints, and whether it loaded numba."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    start = "import sys, pathlib, jigsawstudio.geometry.kernel as k; k.cache_folder = lambda: pathlib.Path('cache')"
    command = [sys.executable, "-c", f"{start}\n{code}\nprint('numba' in sys.modules)"]
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.split()


def test_the_cache_is_used_until_what_a_kernel_names_changes_or_its_file_is_damaged(tmp_path):
    header = "from jigsawstudio.geometry.kernel import kernel\n"
    inner = header + "STEP = {}\n@kernel\ndef step(x): return x + STEP\n"
    (tmp_path / "outer.py").write_text(header + "from inner import step\n@kernel\ndef twice(x): return step(step(x))\n")
    call = "import outer; print(outer.twice(0))"

    (tmp_path / "inner.py").write_text(inner.format(1))
    assert run(tmp_path, call) == ["2", "True"]
    (tmp_path / "inner.py").write_text("# A comment moves every line.\n" + inner.format(1))
    assert run(tmp_path, call) == ["2", "False"]
    [file] = (tmp_path / "cache").glob("twice*")
    file.write_bytes(file.read_bytes()[:-9])
    assert run(tmp_path, call) == ["2", "True"]
    (tmp_path / "inner.py").write_text(inner.format(5))
    assert run(tmp_path, call) == ["10", "True"]


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "cache").touch()
    assert run(tmp_path, "print(k.kernel(lambda x: x + 1)(1))") == ["2", "True"]


def test_a_kernel_that_needs_numbas_runtime_loads_it(tmp_path):
    code = "def power(base, exponent): return base**exponent\nprint(round(k.kernel(power)(1j, 2.5 + 0j).real, 3))"
    assert run(tmp_path, code) == run(tmp_path, code) == ["-0.707", "True"]
