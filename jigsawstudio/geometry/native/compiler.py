"""Compiling a kernel to an object file that needs only Python and the C library.

Numba compiles the kernel itself. Its way in from Python needs numba loaded, so an entry function is built here in its
place. That reads the arguments with `PyArg_ParseTuple`, calls the kernel without the GIL, and makes the result with
`Py_BuildValue`. The format strings below are those functions' own.
"""

import pickle
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import as_dtype

from jigsawstudio.geometry.native import allocator
from jigsawstudio.geometry.native.machine_code import MachineCode, make_target_machine
from jigsawstudio.geometry.native.signatures import Signature

_POINTER, _INT, _WORD = ir.IntType(8).as_pointer(), ir.IntType(32), ir.IntType(64)
_NULL = _POINTER(None)
_NDARRAY = ir.LiteralStructType(
    [ir.ArrayType(ir.IntType(8), object.__basicsize__), _POINTER, _INT, _WORD.as_pointer(), _WORD.as_pointer()]
)
"""How an array starts in numpy's binary interface: Python's header, the data, `ndim`, the shape and the strides."""
_DATA, _SHAPE, _STRIDES = 1, 3, 4

_TUPLES: Any = types.BaseTuple
_NUMBERS: dict[Any, tuple[str, Any]] = {
    types.Boolean: ("p", types.int32),
    types.Integer: ("L", types.int64),
    types.Float: ("d", types.float64),
    types.Complex: ("D", types.complex128),
}
"""The format of each kind of number, and the type that the format reads."""


def make_dispatcher(function: Callable[..., Any]) -> Any:
    """What numba compiles, and other kernels call. Python must never call it, since it has no way in."""
    without_wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, error_model="numpy", **without_wrappers)


def load_numba_runtime() -> None:
    """For the rare kernel that calls one of numba's own C functions."""
    cpu_target.target_context.refresh()


def compile_kernel(dispatcher: Any, signature: Signature, name: str) -> MachineCode:
    argument_types = tuple(_to_numba_type(signature))
    dispatcher.compile(argument_types)
    module = llvm.parse_assembly(dispatcher.inspect_llvm(argument_types))
    module.link_in(llvm.parse_assembly(str(_Entry(dispatcher.overloads[argument_types], name).module)))
    if "NRT_decref" in _list_imports(module):
        module.link_in(llvm.parse_assembly(rtsys.library.get_llvm_str()))
    if {symbol for symbol in _list_imports(module) if symbol.startswith("NRT_")} <= allocator.FUNCTIONS:
        memory = llvm.parse_assembly(allocator.SOURCE)
        memory.triple, memory.data_layout = module.triple, module.data_layout
        module.link_in(memory)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != name:
            symbol.linkage = "internal"  # or it would clash with its namesake in another kernel's file
    module.verify()
    return MachineCode(name, _list_imports(module), make_target_machine().emit_object(module))


def _list_imports(module: llvm.ModuleRef) -> list[str]:
    symbols = (*module.functions, *module.global_variables)
    return [symbol.name for symbol in symbols if symbol.is_declaration and not symbol.name.startswith("llvm.")]


def _to_numba_type(signature: Signature) -> Any:
    if isinstance(signature, type):
        if np.dtype(signature).kind not in "biufc":
            raise TypeError(f"a kernel takes numbers, arrays and tuples of them, not {signature.__name__}")
        return numba.from_dtype(np.dtype(signature))
    if isinstance(signature[0], np.dtype):
        dtype, dimensions, layout, is_read_only = signature
        return types.Array(numba.from_dtype(dtype), dimensions, layout, readonly=is_read_only)
    kind, *members = signature
    return types.BaseTuple.from_types([_to_numba_type(member) for member in members], kind)


class _Entry:
    """Builds a `module` with the function `name(copy_array, raise_error, arguments)`."""

    def __init__(self, compiled: Any, name: str) -> None:
        self.context = compiled.target_context
        self.module = self.context.create_module(name)
        function = ir.Function(self.module, ir.FunctionType(_POINTER, [_POINTER] * 3), name)
        self.builder = builder = ir.IRBuilder(function.append_basic_block())
        self.copy_array, raise_error, arguments = function.args
        result_type, argument_types = compiled.fndesc.restype, compiled.fndesc.argtypes

        values = self._read_arguments(arguments, argument_types)
        kernel = self.context.declare_function(self.module, compiled.fndesc)
        thread = self._call("PyEval_SaveThread", [])
        status, result = self.context.call_conv.call_function(builder, kernel, result_type, argument_types, values)
        self._call("PyEval_RestoreThread", [thread], returns=ir.VoidType())

        with builder.if_then(status.is_error):
            pickled = [builder.extract_value(builder.load(status.excinfoptr), field) for field in (0, 1)]
            builder.ret(self._call("PyObject_CallFunction", [raise_error, self._text("Ki")], pickled))
        boxed = self._box(result_type, result)
        self.context.nrt.decref(builder, result_type, result)  # its arrays have been copied
        builder.ret(boxed)

    def _read_arguments(self, arguments: ir.Value, kinds: tuple[Any, ...]) -> list[ir.Value]:
        slots: list[ir.Value] = []
        formats = "".join(self._reserve(kind, slots) for kind in kinds)
        is_read = self._call("PyArg_ParseTuple", [arguments, self._text(formats)], slots, returns=_INT)
        with self.builder.if_then(cgutils.is_null(self.builder, is_read)):
            self.builder.ret(_NULL)
        parsed = iter([self.builder.load(slot) for slot in slots])
        return [self._unbox(kind, parsed) for kind in kinds]

    def _reserve(self, kind: Any, slots: list[ir.Value]) -> str:
        """The format of an argument. Adds a slot for each number and array in it."""
        if isinstance(kind, _TUPLES):
            return f"({''.join(self._reserve(member, slots) for member in kind)})"
        letter, read_as = _NUMBERS.get(type(kind), ("O", types.voidptr))
        slots.append(cgutils.alloca_once(self.builder, self.context.get_value_type(read_as)))
        return letter

    def _unbox(self, kind: Any, parsed: Iterator[ir.Value]) -> ir.Value:
        context, builder = self.context, self.builder
        if isinstance(kind, _TUPLES):
            return context.make_tuple(builder, kind, [self._unbox(member, parsed) for member in kind])
        if kind == types.boolean:
            return cgutils.as_bool_bit(builder, next(parsed))
        if not isinstance(kind, types.Array):
            return context.cast(builder, next(parsed), _NUMBERS[type(kind)][1], kind)
        ndarray = builder.load(builder.bitcast(next(parsed), _NDARRAY.as_pointer()))
        data, *lists = (builder.extract_value(ndarray, field) for field in (_DATA, _SHAPE, _STRIDES))
        shape, strides = (
            [builder.load(cgutils.gep(builder, each, axis)) for axis in range(kind.ndim)] for each in lists
        )
        array = context.make_array(kind)(context, builder)
        item_size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        # The caller holds the array until the kernel returns, so its references need no counting.
        populate_array(array, builder.bitcast(data, array.data.type), shape, strides, item_size, meminfo=None)
        return array._getvalue()

    def _box(self, kind: Any, value: ir.Value) -> ir.Value:
        """A new Python object, or null with an exception set."""
        context, builder = self.context, self.builder
        if kind == types.none:
            return self._build("", [])
        if isinstance(kind, types.Tuple | types.UniTuple):
            members = [self._box(member, builder.extract_value(value, index)) for index, member in enumerate(kind)]
            return self._build(f"({'N' * len(members)})", members)
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            axes = [*cgutils.unpack_tuple(builder, array.shape), *cgutils.unpack_tuple(builder, array.strides)]
            formats = self._text(f"Ks({'L' * kind.ndim})({'L' * kind.ndim})")
            dtype = self._text(pickle.dumps(as_dtype(kind.dtype)).hex())
            return self._call("PyObject_CallFunction", [self.copy_array, formats], [array.data, dtype, *axes])
        if type(plain := types.unliteral(kind)) not in _NUMBERS:
            raise TypeError(f"a kernel returns numbers, arrays and plain tuples of them, not {kind}")
        letter, passed_as = _NUMBERS[type(plain)]
        number = context.cast(builder, value, kind, passed_as)
        if plain == types.boolean:
            return self._call("PyBool_FromLong", [context.cast(builder, value, kind, types.long_)])
        if isinstance(plain, types.Complex):
            return self._build(letter, [cgutils.alloca_once_value(builder, number)])
        return self._build("K" if plain == types.uint64 else letter, [number])

    def _build(self, formats: str, values: list[ir.Value]) -> ir.Value:
        return self._call("Py_BuildValue", [self._text(formats)], values)

    def _text(self, text: str) -> ir.Value:
        return self.context.insert_const_string(self.module, text)

    def _call(
        self, name: str, fixed: list[ir.Value], variable: list[ir.Value] | None = None, returns: ir.Type = _POINTER
    ) -> ir.Value:
        """Call a function of Python's C interface. One that has `variable` arguments is declared so."""
        kind = ir.FunctionType(returns, [value.type for value in fixed], var_arg=variable is not None)
        return self.builder.call(cgutils.get_or_insert_function(self.module, kind, name), [*fixed, *(variable or [])])
