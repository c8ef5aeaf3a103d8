"""Dataclasses, arrays, tuples and sets as JSON. Unlike a pickle, it suits every NumPy."""

import json
from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from autograder.judge.suite.plain_data import in_order

CONTAINERS: dict[str, Any] = {cls.__name__: cls for cls in (dict, tuple, set, frozenset)}


class Codec:
    def __init__(self, *classes: type) -> None:
        self.classes = {cls.__name__: cls for cls in classes}

    def pack(self, value: Any) -> str:
        return json.dumps(self._tagged(value), separators=(",", ":"))

    def unpack(self, text: str | bytes) -> Any:
        return json.loads(text, object_hook=self._untagged)

    def _tagged(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"@": "array", "of": [value.ravel().tolist(), value.dtype.str, value.shape]}
        if is_dataclass(value) and (name := type(value).__name__) in self.classes:
            return {"@": name, "of": [self._tagged(getattr(value, f.name)) for f in fields(value)]}
        if isinstance(value, dict):
            if all(isinstance(key, str) and key != "@" for key in value):
                return {key: self._tagged(item) for key, item in value.items()}
            return {"@": "dict", "of": [self._tagged(list(pair)) for pair in value.items()]}
        if isinstance(value, list | tuple):
            items = [self._tagged(item) for item in value]
            return items if isinstance(value, list) else {"@": "tuple", "of": items}
        if isinstance(value, set | frozenset):
            return {"@": type(value).__name__, "of": self._tagged(in_order(value))}
        if isinstance(value, bytes):
            return {"@": "bytes", "of": b64encode(value).decode()}
        return value.item() if isinstance(value, np.generic) else value

    def _untagged(self, node: dict[str, Any]) -> Any:
        match node.get("@"):
            case None:
                return node
            case "array":
                values, dtype, shape = node["of"]
                return np.array(values, dtype).reshape(shape)
            case "bytes":
                return b64decode(node["of"])
            case kind if kind in CONTAINERS:
                return CONTAINERS[kind](node["of"])
            case name:
                return self.classes[name](*node["of"])
