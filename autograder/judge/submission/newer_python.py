"""Code that fails here but works on a newer Python or NumPy, which the student may well have."""

import re
import sys

NESTED_F_STRING = r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}]*(?:\1[^{}]*\1[^{}]*\}|\\.*\}|$)"""
SYNTAX = {
    (3, 12): rf"{NESTED_F_STRING}|^(def|class) +\w+ *\[|^type +\w+(\[.*\])? *=",
    (3, 14): r"""^except\*? +[\w.]+( *, *[\w.]+)+ *:|(?<![\w'"\\])[tT]["'].*\{""",
}
# Names in the standard library, and methods of its types. If one is missing, this Python is older.
NAMES = {
    "3.12": "batched sumprod override TypeAliasType binomialvariate is_integer Buffer",
    "3.13": "fma TypeIs ReadOnly NoDefault deprecated kde kde_random process_cpu_count",
    "3.14": "Placeholder heapify_max heappush_max heappop_max annotationlib compression",
}
NUMPY_NAMES = """
    vecdot matvec vecmat matrix_transpose permute_dims concat astype unstack cumulative_sum
    cumulative_prod isdtype vector_norm matrix_norm svdvals trapezoid pow bool mT unique_values
"""


def needed_for_line(line: str) -> str | None:
    """The Python that can read this line, which has a syntax error here."""
    for (major, minor), pattern in SYNTAX.items():
        if sys.version_info < (major, minor) and re.search(pattern, line[:300]):
            return f"Python {major}.{minor}"
    return None


def needed_for_error(message: str) -> str | None:
    """The version that has the name which an AttributeError or ImportError says is missing."""
    quoted = re.findall(r"'([\w.]+)'", message)[:2]
    if any(name.startswith("numpy") for name in quoted):
        return "NumPy 2" if set(quoted) & set(NUMPY_NAMES.split()) else None
    if quoted == ["copy", "replace"]:
        return "Python 3.13"
    standard = len(quoted) == 1 or {*sys.stdlib_module_names, "int"}.intersection(quoted)
    found = (version for version, names in NAMES.items() if set(quoted) & set(names.split()))
    return next((f"Python {version}" for version in found if standard), None)
