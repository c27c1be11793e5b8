"""Teaches numba the functions of `primitives`, and how to open an array by its address."""

import os
from typing import Any

import numba
from llvmlite import ir
from numba.core.cgutils import do_boundscheck, get_or_insert_function, global_constant
from numba.extending import intrinsic, lower_builtin, overload, type_callable

from .primitives import (
    BLOCK,
    append_odd,
    bytes_between,
    bytes_equal,
    call_c,
    close_file,
    copy_block,
    lowest_bit,
    open_file,
    prefetch,
    rarely,
    read_into,
    record_at,
)

_ARRAY, _INTEGER = numba.types.Array, numba.types.Integer
_BIT, _INT, _LONG = ir.IntType(1), ir.IntType(32), ir.IntType(64)
_POINTER, _BLOCK = ir.IntType(8).as_pointer(), ir.VectorType(ir.IntType(8), BLOCK)

type_callable(prefetch)(lambda _: lambda array, index: numba.void)
type_callable(rarely)(lambda _: lambda condition: numba.boolean)
type_callable(lowest_bit)(lambda _: lambda bits: numba.int64(numba.int64))
type_callable(append_odd)(lambda _: lambda values, start, out, size: numba.int64)
type_callable(copy_block)(lambda _: lambda source, start, target, at: numba.void)
type_callable(bytes_between)(
    lambda _: lambda data, at, low, high: numba.int64(data, *[numba.int64] * 3)
)
type_callable(bytes_equal)(
    lambda _: lambda data, at, other: numba.int64(data, numba.int64, numba.int64)
)
type_callable(call_c)(
    lambda _: lambda address, first, second, third: numba.int64(*[numba.int64] * 4)
)
type_callable(open_file)(lambda _: lambda paths, start: numba.int64)
type_callable(read_into)(lambda _: lambda descriptor, data, at, size: numba.int64)
type_callable(close_file)(lambda _: lambda descriptor: numba.int64)


@overload(record_at, jit_options={"forceinline": True, "_nrt": False})
def _record_at(record, values, at):  # type: ignore[no-untyped-def]
    kind = record.instance_class
    fields = ", ".join(f"values[at + {n}]" for n in range(len(kind._fields)))
    return eval(f"lambda record, values, at: kind({fields})", {"kind": kind})


@intrinsic
def array_at(_: Any, address: Any, element: Any) -> Any:
    """The flat numpy array whose object is at an address.

    After the header of every object, numpy's C interface fixes these fields: the data, the number
    of dimensions, and the shape. To read them here costs far less than to ask in Python.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = builder.add(arguments[0], _LONG(object.__basicsize__))
        fields = builder.inttoptr(start, _POINTER.as_pointer())
        data, shape = (builder.load(builder.gep(fields, [_INT(at)])) for at in (0, 2))
        length = builder.load(builder.bitcast(shape, _LONG.as_pointer()))
        array = context.make_array(signature.return_type)(context, builder)
        size = _LONG(element.dtype.bitwidth // 8 if element.dtype != numba.boolean else 1)
        data = builder.bitcast(data, array.data.type)
        context.populate_array(
            array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
        )
        return array._getvalue()

    return _ARRAY(element.dtype, 1, "C")(address, element), build


@lower_builtin(prefetch, _ARRAY, _INTEGER)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, signature.args[0], *arguments)
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _INT, _INT, _INT])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [_POINTER], kind)
    builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])  # to read, kept near, as data
    return context.get_dummy_value()


@lower_builtin(rarely, numba.boolean)
def _rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(_BIT, [_BIT, _BIT])
    hint = builder.module.declare_intrinsic("llvm.expect", [_BIT], kind)
    return builder.call(hint, [arguments[0], _BIT(0)])


@lower_builtin(lowest_bit, numba.int64)
def _lowest_bit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], _BIT(1))


@lower_builtin(append_odd, _ARRAY, numba.int64, _ARRAY, numba.int64)
def _append_odd(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The values' low bits make a byte, which picks the places of its set bits from a table."""
    values, start, out, size = arguments
    byte, eight = ir.IntType(8), ir.VectorType(_INT, 8)
    places = [sorted(range(8), key=lambda bit: ~bits >> bit & 1) for bits in range(256)]
    rows = ir.Constant.literal_array([ir.VectorType(byte, 8)(row) for row in places])
    table = global_constant(builder, builder.module.get_unique_name("places"), rows)

    def vector_at(kind: Any, array: Any, index: Any) -> Any:
        address = _address(context, builder, kind, array, index, _LONG(8))
        return builder.bitcast(address, eight.as_pointer())

    loaded = builder.load(vector_at(signature.args[0], values, start), align=4)
    bits = _bits(builder, builder.trunc(loaded, ir.VectorType(_BIT, 8)))
    found = builder.zext(builder.load(builder.gep(table, [_INT(0), bits])), eight)
    indexes = builder.add(found, _spread(builder, start, eight))
    builder.store(indexes, vector_at(signature.args[2], out, size), align=4)
    # The oldest processors cannot count bits in one instruction.
    counts = ir.Constant.literal_array([byte(bits.bit_count()) for bits in range(256)])
    table = global_constant(builder, builder.module.get_unique_name("counts"), counts)
    return builder.add(size, builder.zext(builder.load(builder.gep(table, [_INT(0), bits])), _LONG))


@lower_builtin(copy_block, _ARRAY, numba.int64, _ARRAY, numba.int64)
def _copy_block(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    source, target = (
        _block_at(context, builder, signature.args[n], *arguments[n : n + 2]) for n in (0, 2)
    )
    builder.store(builder.load(source, align=1), target, align=1)
    return context.get_dummy_value()


@lower_builtin(bytes_between, _ARRAY, *[numba.int64] * 3)
def _bytes_between(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data, at, low, high = arguments
    block = builder.load(_block_at(context, builder, signature.args[0], data, at), align=1)
    least, span = (_spread(builder, each, _BLOCK) for each in (low, builder.sub(high, low)))
    return _bits(builder, builder.icmp_unsigned("<=", builder.sub(block, least), span))


@lower_builtin(bytes_equal, _ARRAY, numba.int64, numba.int64)
def _bytes_equal(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data, *starts = arguments
    blocks = (_block_at(context, builder, signature.args[0], data, at) for at in starts)
    one, other = (builder.load(each, align=1) for each in blocks)
    return _bits(builder, builder.icmp_unsigned("==", one, other))


@lower_builtin(call_c, *[numba.int64] * 4)
def _call_c(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, *values = arguments
    kind = ir.FunctionType(_LONG, [_LONG] * 3)
    return builder.call(builder.inttoptr(address, kind.as_pointer()), values)


@lower_builtin(open_file, _ARRAY, numba.int64)
def _open_file(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    path = _address(context, builder, signature.args[0], *arguments)
    flags = _INT(os.O_RDONLY | getattr(os, "O_CLOEXEC", 0))
    return _posix(builder, "open", _INT, [path, flags], variadic=True)


@lower_builtin(read_into, numba.int64, _ARRAY, numba.int64, numba.int64)
def _read_into(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    descriptor, data, at, size = arguments
    address = _address(context, builder, signature.args[1], data, at, size)
    return _posix(builder, "read", _LONG, [builder.trunc(descriptor, _INT), address, size])


@lower_builtin(close_file, numba.int64)
def _close_file(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _posix(builder, "close", _INT, [builder.trunc(arguments[0], _INT)])


def _address(
    context: Any, builder: Any, kind: Any, array: Any, index: Any, count: Any = None
) -> Any:
    """Of an element. `count` elements from there will be used, which bounds checks must know."""
    fields = context.make_array(kind)(context, builder, array)
    if count is not None and context.enable_boundscheck:
        for place in index, builder.add(index, builder.sub(count, _LONG(1))):
            do_boundscheck(context, builder, place, fields.nitems)
    return builder.bitcast(builder.gep(fields.data, [index]), _POINTER)


def _block_at(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    elements = _LONG(8 * BLOCK // kind.dtype.bitwidth)
    address = _address(context, builder, kind, array, index, elements)
    return builder.bitcast(address, _BLOCK.as_pointer())


def _spread(builder: Any, number: Any, kind: Any) -> Any:
    """A vector with this number in each place."""
    first = builder.insert_element(kind(ir.Undefined), builder.trunc(number, kind.element), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, kind.count)([0] * kind.count))


def _bits(builder: Any, truths: Any) -> Any:
    """A vector of them as one number."""
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), _LONG)


def _posix(builder: Any, name: str, result: Any, values: list[Any], variadic: bool = False) -> Any:
    """A call into the C library. On other systems it fails, and Python reads the file instead."""
    if os.name != "posix":
        return _LONG(-1)
    kind = ir.FunctionType(result, [value.type for value in values], variadic)
    return builder.sext(
        builder.call(get_or_insert_function(builder.module, kind, name), values), _LONG
    )
