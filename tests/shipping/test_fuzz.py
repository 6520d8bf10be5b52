import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[1] / "fuzzing.py"
COUNTS = {"design": 300, "cut": 150, "outline": 300, "pdf": 25, "orders": 500, "machines": 500}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(("kind", "count"), COUNTS.items())
def test_a_damaged_file_is_read_or_refused_within_time_and_memory(kind, count):
    command, environment = [sys.executable, PROGRAM, kind, "0", str(count)], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, ""), f"at seed {done.stdout.splitlines()[-1:]}"
    assert min(done.stdout.count("read"), done.stdout.count("refused")) > count / 20
