"""How a value leaves the student's process: as plain data, never as a pickle.

A frame is a NUL, two lengths, a JSON text and the bytes of the arrays that the text refers to.
What is decoded holds only None, booleans, numbers, strings, lists, dicts, sets, arrays and `Odd`.
"""

import json
import numbers
import struct
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from autograder.judge.suite.plain_data import Odd

HEADER = struct.Struct("<BII")
MARK = 0
MAX_BYTES = 8_000_000
MAX_NUMBERS = MAX_BYTES // 8
MAX_ITEMS = 100_000
MAX_DEPTH = 12
MAX_BITS = 1000
MAX_COLLISIONS = 100
DTYPES: dict[str, np.dtype[Any]] = {
    "b": np.dtype("bool"),
    "i": np.dtype("int64"),
    "u": np.dtype("int64"),
    "f": np.dtype("float64"),
}
SCALARS = {type(None), bool, float, str}
FLOATS = {float, np.float64}

_to_json = json.JSONEncoder(check_circular=False).encode


TOO_LARGE = Odd("something far too large or deep")


class TooLarge(Exception):
    pass


class Garbled(Exception):
    """The bytes are not a frame."""


class _Flattener:
    def __init__(self) -> None:
        self.blob = bytearray()
        self.items = self.numbers = 0

    def flatten(self, value: Any, depth: int = 0) -> Any:
        self.items += 1
        if self.items > MAX_ITEMS or depth > MAX_DEPTH:
            raise TooLarge
        if (kind := type(value)) in SCALARS:
            return value
        if kind is list or kind is tuple:  # Before the abstract classes, which are slow to test.
            return self.sequence(value, depth)
        if isinstance(value, np.ndarray):
            if value.dtype.kind in DTYPES:
                return self.array(value) if value.ndim else self.flatten(value.item(), depth + 1)
            return self.flatten(value.tolist(), depth + 1)
        if kind is np.float64:
            return float(value)
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return int(value) if int(value).bit_length() < MAX_BITS else {"odd": "a huge integer"}
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, str):
            return str(value)
        if isinstance(value, Mapping):
            return {"dict": [self.flatten(pair, depth + 1) for pair in value.items()]}
        if isinstance(value, Set):
            return {"set": [self.flatten(item, depth + 1) for item in value]}
        if isinstance(value, Sequence) and not isinstance(value, bytes):
            return self.sequence(value, depth)
        return {"odd": value.what if type(value) is Odd else f"a {type(value).__name__} object"}

    def sequence(self, value: Sequence[Any], depth: int) -> Any:
        if len(value) * 8 > MAX_BYTES:
            raise TooLarge
        if len(value) > 4 and FLOATS.issuperset(map(type, value)):
            return self.array(np.fromiter(value, float, len(value)))
        return [self.flatten(item, depth + 1) for item in value]

    def array(self, value: np.ndarray) -> Any:
        kind, shape = value.dtype.kind, value.shape
        self.numbers += value.size
        self.items += _rows(shape)
        if self.numbers > MAX_NUMBERS or self.items > MAX_ITEMS or len(shape) > MAX_DEPTH:
            raise TooLarge
        self.blob += np.asarray(value, DTYPES[kind]).tobytes()
        return {kind: shape}


def _rows(shape: Sequence[int]) -> int:
    """How many lists an array would make. A thin one makes far more than it has numbers."""
    return sum(accumulate(shape[:-1], mul)) if len(shape) > 1 and all(shape) else 0


def _crowded(text: bytes | bytearray) -> bool:
    """Counted before parsing: a text of tiny lists would take 30 times its size."""
    return len(text) > MAX_ITEMS and sum(map(text.count, b",[{")) > 4 * MAX_ITEMS


def encode(message: Sequence[Any]) -> bytes:
    flattener = _Flattener()
    parts = [part if type(part) in SCALARS else flattener.flatten(part) for part in message]
    text = _to_json(parts).encode()
    if len(text) + len(flattener.blob) > MAX_BYTES or _crowded(text):
        raise TooLarge
    return HEADER.pack(MARK, len(text), len(flattener.blob)) + text + flattener.blob


def take(buffer: bytearray) -> tuple[list[Any], int] | None:
    """Removes the first frame from `buffer` and decodes it. None until it is all there.

    With the message comes its weight: roughly the memory that it takes up.
    """
    if buffer and buffer[0] != MARK:
        raise Garbled
    if len(buffer) < HEADER.size:
        return None
    _, text_size, blob_size = HEADER.unpack_from(buffer)
    if text_size + blob_size > MAX_BYTES:
        raise Garbled
    middle = HEADER.size + text_size
    end = middle + blob_size
    if len(buffer) < end:
        return None
    text, blob = buffer[HEADER.size : middle], buffer[middle:end]
    del buffer[:end]
    try:
        if _crowded(text):
            raise Garbled
        parts = json.loads(text.decode("ascii"))
        if type(parts) is not list or not parts:
            raise Garbled
        return _Reader(blob).read(parts), 20 * text_size + blob_size
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise Garbled from error


class _Reader:
    def __init__(self, blob: bytearray) -> None:
        self.blob = blob
        self.used = self.numbers = self.rows = 0

    def read(self, node: Any, depth: int = 0) -> Any:
        if depth > 2 * MAX_DEPTH:
            raise Garbled
        if type(node) is list:
            return [item if type(item) in SCALARS else self.read(item, depth + 1) for item in node]
        if type(node) is int and node.bit_length() < MAX_BITS:
            return node
        ((kind, content),) = node.items()
        if kind == "dict":
            return _dict(self.read(content, depth + 1))
        if kind == "set":
            return set(_dict((item, None) for item in self.read(content, depth + 1)))
        return Odd(str(content)[:60]) if kind == "odd" else self.array(DTYPES[kind], content)

    def array(self, dtype: np.dtype[Any], shape: list[int]) -> np.ndarray:
        if not 0 < len(shape) <= MAX_DEPTH:
            raise Garbled
        count = 1
        for length in shape:
            if type(length) is not int or length < 0:
                raise Garbled
            count *= length
        self.numbers += count
        self.rows += _rows(shape)
        if self.numbers > MAX_NUMBERS or self.rows > MAX_ITEMS:
            raise Garbled
        array = np.frombuffer(self.blob, dtype, count, self.used)
        self.used += array.nbytes
        # An empty array loses its shape, or it could claim to have a billion rows.
        return array.reshape(shape) if count and len(shape) > 1 else array


def _dict(pairs: Any) -> dict[Any, Any]:
    entries = [(_hashable(key), item) for key, item in pairs]
    # Keys chosen to share a hash would take minutes to put in a dict.
    if max(Counter(hash(key) for key, _ in entries).values(), default=0) > MAX_COLLISIONS:
        raise Garbled
    return dict(entries)


def _hashable(key: Any) -> Any:
    if isinstance(key, list | np.ndarray):
        return tuple(map(_hashable, key.tolist() if isinstance(key, np.ndarray) else key))
    return frozenset(key) if isinstance(key, set) else key


def plain(value: Any) -> Any:
    """`value` as the judge would receive it from a child."""
    frame = take(bytearray(encode([value])))
    assert frame
    (received,), _ = frame
    return received
