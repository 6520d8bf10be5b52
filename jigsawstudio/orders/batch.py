"""Making every order of a list from one template, on all cores."""

import multiprocessing
import os
import signal
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path

from jigsawstudio.geometry.kernel import CORES
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.order import Order
from jigsawstudio.model.progress import Progress, silent
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle
from jigsawstudio.model.units import number_of
from jigsawstudio.orders.contact_sheet import Proof, contact_sheet_bytes, draw_proof
from jigsawstudio.orders.naming import CONTACT_SHEET, choose_stems
from jigsawstudio.orders.personalising import make_order
from jigsawstudio.orders.reading import OrderList
from jigsawstudio.orders.templates import Template
from jigsawstudio.storage.export_record import ExportRecord
from jigsawstudio.storage.files import make_folder
from jigsawstudio.writers.exporting import export_files
from jigsawstudio.writers.registry import writer_named
from jigsawstudio.writers.safeguards import Collision, FileSet, check_names, place_files

_POLL_SECONDS = 0.1
"""How often progress is reported, which is also the chance to cancel."""


@dataclass(frozen=True)
class Outcome:
    """What became of one order: its files and notes, or the `problem` for which nothing of it was written."""

    order: Order
    paths: tuple[Path, ...] = ()
    pieces: int = 0
    size: tuple[float, float] = (0, 0)
    notes: tuple[str, ...] = ()
    problem: str = ""
    proof: bytes = field(default=b"", repr=False)

    def describe(self) -> str:
        """The problem, or else the piece count and size."""
        return self.problem or "{}, {:.0f} × {:.0f} mm".format(number_of(self.pieces, "piece"), *self.size)


@dataclass(frozen=True)
class Batch:
    """An outcome for each order, in the order of the list."""

    outcomes: tuple[Outcome, ...]
    contact_sheet: Path

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.problem]


@dataclass(frozen=True)
class _Work:
    """What all orders share. `suffixes` is empty for the usual files."""

    template: Template
    folder: Path
    suffixes: tuple[str, ...]
    inputs: tuple[Path, ...]


def run_batch(
    template: Template,
    orders: Sequence[Order],
    folder: Path | str,
    formats: Iterable[str] = (),
    progress: Progress = silent,
) -> Batch:
    """Write each order's files into `folder`, all of an order or none, and a contact sheet. A bad order stops no other.

    `formats` are suffixes such as "svg". Without any, an order gets its cut file, its shop picture, its design and,
    if it has a picture, its print. No input is replaced, nor any file that an earlier batch did not write.
    """
    folder = Path(folder)
    suffixes = tuple(dict.fromkeys(writer_named(name).suffix for name in formats))
    protected = tuple(order.picture for order in orders if order.picture)
    if isinstance(orders, OrderList) and orders.source.resolve() == folder.resolve():
        raise InputError("the orders' pictures would be taken for photos next time: write to another folder")
    make_folder(folder)
    sheet = folder / f"{CONTACT_SHEET}.pdf"
    sheet_files = FileSet(folder / CONTACT_SHEET, folder, (sheet,), pattern="")
    check_names([sheet_files], protected)

    stems = choose_stems([order.name for order in orders])
    outcomes = _make_all(_Work(template, folder, suffixes, protected), orders, stems, progress)
    proofs = [Proof(stem, _write_caption(each), each.proof) for stem, each in zip(stems, outcomes, strict=True)]
    place_files([sheet_files], {sheet: contact_sheet_bytes(proofs)}, protected)
    return Batch(tuple(outcomes), sheet)


def _write_caption(outcome: Outcome) -> str:
    if outcome.problem:
        return f"Not made: {outcome.problem}"
    return f"{outcome.describe()}\n{outcome.order.text or ''}"


def _make_all(work: _Work, orders: Sequence[Order], stems: Sequence[str], progress: Progress) -> list[Outcome]:
    """Processes, since threads would wait for each other in the Python parts and could share prepared geometry."""
    workers = max(1, min(CORES, len(orders)))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (work,))
    try:
        futures = [pool.submit(_make_one, order, stem) for order, stem in zip(orders, stems, strict=True)]
        waiting = set(futures)
        while waiting:
            progress("Making orders", 1 - len(waiting) / len(futures))
            waiting = wait(waiting, _POLL_SECONDS, FIRST_COMPLETED).not_done
    finally:
        pool.shutdown(cancel_futures=True)  # the orders under way are finished, so none is left half written
    return [_collect(future, order) for future, order in zip(futures, orders, strict=True)]


def _collect(future: Future[Outcome], order: Order) -> Outcome:
    try:
        return future.result()
    except BrokenProcessPool:
        return Outcome(order, problem="the process that was to make it stopped, perhaps for want of memory")
    except Exception as error:  # a fault of the studio in one order must not cost the others
        return Outcome(order, problem=f"the studio failed on it ({type(error).__name__}: {error})")


_work: _Work
"""Set once in each worker process, so that the template is not sent with every order."""


def _start_worker(work: _Work) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends the batch


def _make_one(order: Order, stem: str) -> Outcome:
    if order.problem:
        return Outcome(order, problem=order.problem)
    try:
        puzzle = make_order(_work.template, order)
        paths = [_work.folder / f"{stem}{suffix}" for suffix in _work.suffixes or _list_usual_suffixes(puzzle)]
        # The user named the folder and not these files, so only a batch's own may be replaced.
        if in_the_way := [p for p in paths if os.path.lexists(p) and not ExportRecord(p, p.parent).owns(p)]:
            raise Collision(in_the_way)
        proof = draw_proof(puzzle)
        exported = export_files(puzzle, paths, inputs=_work.inputs)
    except (InputError, FaultsRemain) as error:
        return Outcome(order, problem=str(error))
    notes = tuple(str(note) for note in (*puzzle.notes, *exported.layout.notes, *exported.notes) if note.code != "size")
    return Outcome(order, exported.paths, puzzle.cut.piece_count, puzzle.cut.size, notes, proof=proof)


def _list_usual_suffixes(puzzle: Puzzle) -> tuple[str, ...]:
    return (".svg", *((".pdf",) if puzzle.design.picture else ()), ".png", ".jigsaw")
