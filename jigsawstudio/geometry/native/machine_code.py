"""Compiled kernels: keeping them in files, and loading them into this process."""

import ctypes
import hashlib
import os
import pickle
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

import llvmlite
import llvmlite.binding as llvm
import numpy as np

_ENTRY = ctypes.PYFUNCTYPE(*[ctypes.py_object] * 4)
"""`entry(copy_array, raise_error, arguments)`, as `compiler.py` builds it."""
_LONGEST_WAIT = 60
"""Seconds. A process that holds a claim for longer has probably been paused."""
_loading = threading.Lock()


class MachineCode(NamedTuple):
    """An object file with one public function, `name`. It calls the functions in `imports`."""

    name: str
    imports: list[str]
    object_file: bytes

    @classmethod
    def read(cls, file: Path) -> "MachineCode | None":
        """None if the file is missing or damaged."""
        try:
            imports, _, object_file = zlib.decompress(file.read_bytes()).partition(b"\n")
        except (OSError, zlib.error):
            return None
        return cls(file.name, imports.decode().split(), object_file)

    def write(self, folder: Path) -> None:
        """Other processes see the whole file or none. If it cannot be written, the kernel is compiled next time too."""
        draft = folder / f"{self.name}.{os.getpid()}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(zlib.compress(" ".join(self.imports).encode() + b"\n" + self.object_file))
                draft.replace(folder / self.name)
            finally:
                draft.unlink(missing_ok=True)

    def load(self) -> Callable[[tuple[Any, ...]], Any]:
        """A function of the tuple of arguments, which must have the signature that the code was compiled for."""
        with _loading:
            engine = _start_engine()
            if not engine.get_function_address(self.name):
                if not all(map(llvm.address_of_symbol, self.imports)):
                    from jigsawstudio.geometry.native.compiler import load_numba_runtime

                    load_numba_runtime()
                engine.add_object_file(llvm.ObjectFileRef.from_data(self.object_file))
                engine.finalize_object()
            return partial(_ENTRY(engine.get_function_address(self.name)), _copy_array, _raise_error)


@contextmanager
def claim(file: Path) -> Iterator[None]:
    """Wait for any other process that is compiling `file`. This only saves work, so failing to lock stops nothing."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(file.parent / "locks" / file.name, timeout=_LONGEST_WAIT))
        yield


def name_code(function_name: str, fingerprint: str) -> str:
    """A name for the file and its function, which changes with all that the machine code depends on."""
    digest = hashlib.sha256((describe_toolchain() + fingerprint).encode()).hexdigest()
    return f"{function_name.strip('_')}_{digest[:24]}"


@cache
def describe_toolchain() -> str:
    """The processor, Python, LLVM and our compiler. Each release of numba has its own release of llvmlite."""
    sources = [zlib.crc32(Path(__file__).with_name(name).read_bytes()) for name in ("compiler.py", "allocator.py")]
    python = sys.implementation.cache_tag, object.__basicsize__
    return repr((llvm.get_process_triple(), _describe_processor(), python, llvmlite.__version__, sources))


def make_target_machine() -> llvm.TargetMachine:
    """This processor, set up as numba sets it up for code that is loaded into a running process."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(*_describe_processor(), opt=3, reloc=relocation, jit=True)


def _describe_processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features on every system
        return llvm.get_host_cpu_name(), ""


@cache
def _start_engine() -> llvm.ExecutionEngine:
    module = llvm.parse_assembly("")
    module.triple = llvm.get_process_triple()
    return llvm.create_mcjit_compiler(module, make_target_machine())


def _copy_array(address: int, pickled_dtype: str, shape: tuple[int, ...], strides: tuple[int, ...]) -> np.ndarray:
    dtype = _unpickle_dtype(pickled_dtype)
    interface = {"version": 3, "data": (address, True), "typestr": dtype.str, "shape": shape, "strides": strides}
    return np.array(SimpleNamespace(__array_interface__=interface)).view(dtype)


@cache
def _unpickle_dtype(hexadecimal: str) -> np.dtype:
    return pickle.loads(bytes.fromhex(hexadecimal))


def _raise_error(address: int, length: int) -> NoReturn:
    """Numba keeps each exception that a kernel can raise as a pickle among the kernel's constants."""
    kind, arguments, _place = pickle.loads(ctypes.string_at(address, length))
    raise kind(*arguments or ())
