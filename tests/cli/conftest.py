import json
from dataclasses import dataclass

import pytest

from jigsawstudio.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def studio(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*line.split(), *map(str, more)])
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run
