"""Draw random designs from every option. Make, edit, change and write each, read its files back, and judge it.

A case fails on a traceback, a fault, files that disagree, a refusal that is untrue, or any refusal of an ordinary
design: one of a sensible size, with default settings. A number stands for another case once an option, a style or a
figure is added. To keep a mended case as a test, add the line that --show prints to tests/pipeline/designs.jsonl.
"""

import argparse
import faulthandler
import multiprocessing
import os
import re
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec

from jigsawstudio.pipeline.warmup import warm_up

from .cases import write_case
from .drawing import draw_case
from .judging import MOST_SECONDS, Outcome, judge

_HANG_SECONDS = 10 * MOST_SECONDS
_MOST_LISTED = 12


def judge_number(number: int, keep: Path | None) -> Outcome:
    """A case that hangs ends the run, and shows where it stood."""
    faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["JIGSAWSTUDIO_HOME"] = f"{scratch}/home"
        folder = keep / str(number) if keep else Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        outcome = judge(draw_case(number), folder)
    faulthandler.cancel_dump_traceback_later()
    return outcome


def read_log(log: Path | None) -> dict[int, Outcome]:
    lines = log.read_bytes().splitlines() if log and log.exists() else []
    return dict(msgspec.json.decode(line, type=tuple[int, Outcome]) for line in lines)


def run(numbers: list[int], options: argparse.Namespace) -> dict[int, Outcome]:
    outcomes = {}
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(options.processes, context, initializer=faulthandler.enable) as pool:
        for number, outcome in zip(
            numbers, pool.map(judge_number, numbers, [options.keep] * len(numbers)), strict=True
        ):
            outcomes[number] = outcome
            if outcome.verdict == "failed":
                print(f"{number}, at {outcome.stage}: {outcome.kind}: {outcome.detail}", flush=True)
            if options.log:
                with options.log.open("ab") as log:
                    log.write(msgspec.json.encode((number, outcome)) + b"\n")
    return outcomes


def report(outcomes: dict[int, Outcome]) -> None:
    for is_ordinary, title in ((True, "Default settings, sensible size"), (False, "Demanding")):
        print(
            f"{title}: {dict(Counter(each.verdict for each in outcomes.values() if each.is_ordinary == is_ordinary))}"
        )
    print(f"{sum(each.seconds for each in outcomes.values()) / len(outcomes):.2f} s of processor time for each")
    kinds = defaultdict(list)
    for number, outcome in outcomes.items():
        if outcome.verdict != "sound":
            cause = outcome.kind or re.sub(r"\(.*?\)|\d[\d.,]*", "…", outcome.detail.split(":")[0])
            kinds[outcome.verdict, cause].append(number)
    for (verdict, cause), numbers in sorted(kinds.items(), key=lambda kind: (kind[0][0], -len(kind[1]))):
        print(f"{len(numbers):5} {verdict}: {cause} ({' '.join(map(str, numbers[:_MOST_LISTED]))})")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("numbers", type=int, nargs="*", help="these cases, in place of --first and --designs")
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--designs", type=int, default=1000)
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    parser.add_argument("--log", type=Path, help="a file for the outcomes; cases that it has are not run again")
    parser.add_argument("--keep", type=Path, help="a folder for the files of every case")
    parser.add_argument("--show", action="store_true", help="print each case as a line of JSON, and run none")
    options = parser.parse_args()
    numbers = options.numbers or list(range(options.first, options.first + options.designs))
    if options.show:
        print(*(write_case(draw_case(number)) for number in numbers), sep="\n")
        return 0
    warm_up()
    outcomes = read_log(options.log)
    outcomes |= run([number for number in numbers if number not in outcomes], options)
    report({number: outcomes[number] for number in numbers})
    return any(outcomes[number].verdict == "failed" for number in numbers)
