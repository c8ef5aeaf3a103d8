"""What each kind of fault should cost, and the causes that the engine knows in any course."""

from enum import Enum


class Fault(Enum):
    """The least, the usual and the most that it costs alone, as shares of its function's points."""

    PACKAGING = (0.05, 0.11, 0.20)  # Right results, in another order or shape.
    EDGE = (0.05, 0.12, 0.20)  # It fails only at the edge of the contract.
    SLIP = (0.10, 0.22, 0.35)  # A slip in the right algorithm.
    MISSING = (0.20, 0.30, 0.40)  # One result, or one form of input, is not handled.
    EQUATION = (0.45, 0.55, 0.70)  # The algorithm's main step is wrong.
    OTHER_ALGORITHM = (0.60, 0.68, 1.00)
    NO_ANSWER = (0.80, 1.00, 1.00)  # A constant, or an example that shows nothing.

    def __init__(self, least: float, usual: float, most: float) -> None:
        self.least, self.usual, self.most = least, usual, most


SIDE_EFFECTS = ("changed_argument", "remembers_earlier_calls")
FAULTS = {
    "wrong_order": Fault.PACKAGING,
    "wrong_shape": Fault.PACKAGING,
    "extra_result": Fault.PACKAGING,
    "one_hot": Fault.PACKAGING,
    "wrong_result_count": Fault.MISSING,
    **dict.fromkeys(SIDE_EFFECTS, Fault.EDGE),
}
HINTS = {
    "not_started": "",
    "stub_left_in": "The stub's `raise NotImplementedError` still runs. Take it out; and if the "
    "function is defined twice, keep only your own, since the last one counts.",
    "missing_function": "Your file loaded, but no function had this name afterwards. Keep the "
    "stub's name, and put the function at the top level of a script or of a code cell.",
    "syntax_error": "Python can't read that line, or the one before it.",
    "endless_loop": "A loop never meets its stopping test, or is far too slow to get there.",
    "waits": "The code sleeps or waits. Graded functions have nothing to wait for.",
    "asks_for_input": "Nobody can answer input() or breakpoint() in grading. Take it out.",
    "exits": "The code ends the program. Return a result or raise an exception instead.",
    "runaway_memory": "Something keeps growing, or an array is far larger than you meant.",
    "runaway_recursion": "The recursion goes deeper than Python allows. A loop has no such limit.",
    "forbidden_import": "Graded code can't import that package. If it is your own module, send "
    "its file too.",
    "undefined_name": "A name is used before it has a value. Check its spelling and its import.",
    "constant_result": "It returns the same number whatever it is given. Look for a placeholder "
    "that is still returned, or a result that is never stored.",
    "returns_nothing": "The function ends without a return statement.",
    "wrong_result_count": "The function doesn't return all the results that its docstring lists.",
    "extra_result": "The function returns more results than its docstring lists.",
    "one_hot": "Choices are returned as rows of 0s and 1s. Return the index of each choice.",
    "wrong_order": "The results are not in the order that the docstring lists.",
    "wrong_shape": "A result is packed in the wrong way: it has an extra axis, lacks one, or is a "
    "dict. The docstring gives its shape.",
    "sign_flipped": "Every value has the right size and the wrong sign.",
    "constant_factor": "Every value is off by the same factor.",
    "never_negative": "Values that should be negative never go below 0. Look for a best "
    "value so far that starts at 0.",
    "changed_argument": "Arrays, lists and dicts are passed by reference, so writing into one "
    "changes the caller's. Work on a copy.",
    "remembers_earlier_calls": "Something is kept from one call to the next. Look for a global, a "
    "cache, or a list used as a default argument.",
}
