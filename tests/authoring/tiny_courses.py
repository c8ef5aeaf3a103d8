"""Small made-up homeworks with no MDP in them, and the marks that some answers should get."""

from dataclasses import dataclass, field
from textwrap import dedent

from autograder.authoring import Fault

HEADER = "from autograder.authoring import *\n"


@dataclass
class Tiny:
    reference: str
    question: str
    # Right answers get 10. Each wrong one has its score, and words of the student's check.
    right: list[str] = field(default_factory=list)
    wrong: dict[str, tuple[float, str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    yaml: str = "module: hw\nquestions:\n  q: 10\n"
    stub: str | None = None

    def write(self, folder):
        files = {
            "homework.yaml": f"title: Tiny\n{self.yaml}",
            "solutions/seed.txt": "a tiny course's seed",
            "solutions/hw.py": dedent(self.reference),
            "solutions/questions/q.py": HEADER + dedent(self.question),
        }
        for name, text in (files | self.files).items():
            if text is not None:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(dedent(text))
        return folder


def tests(question, *cases):
    """A question with one test for each of `cases`, which are named t0, t1 and so on.

    After ` -> ` comes the test's own matcher.
    """
    rows = (
        f"@question.row({matcher and f'expect=lambda *_: {matcher}'})\n"
        f'def t{n}(rng):\n    "Test {n}."\n    yield {case}\n'
        for n, (case, _, matcher) in enumerate(each.partition(" -> ") for each in cases)
    )
    return f"question = Question({question})\n{''.join(rows)}"


DOUBLE = 'def double(x):\n    "Return twice x."\n    return 2 * x\n'
COURSES = {}

COURSES["floats inside containers"] = Tiny(
    """
    def summary(xs):
        "Return the total and the name, a dict of the mean, and a list of the tenths."
        return (sum(xs), "sum"), {"mean": sum(xs) / len(xs)}, [x / 10 for x in xs]
    """,
    tests('"summary"', "Case(xs=[0.1, 0.2, 0.3])", "Case(xs=[3.0, 7.0])"),
    right=[
        "def summary(xs):\n"
        "    t = sum(xs[::-1])\n"
        "    return [[t, 'sum'], {'mean': t * (1 / len(xs))}, tuple(x * 0.1 for x in xs)]"
    ],
    wrong={
        "def summary(xs):\n"
        "    return (sum(xs) + 1e-6, 'sum'), {'mean': sum(xs) / len(xs)}, [x / 10 for x in xs]": (
            0,
            "0.600001",
        )
    },
)

COURSES["sets"] = Tiny(
    """
    def pairs(left, right):
        "Return the set of unordered pairs with one word from each set."
        return {frozenset((a, b)) for a in left for b in right}
    """,
    "from collections import deque\n"
    + tests(
        '"pairs"',
        "Case(left={'b', 'a'}, right={'c', (1, 2)})",
        "Case(left=set(), right=deque([1]))",
    ),
    right=["def pairs(l, r): return frozenset(frozenset([b, a]) for b in r for a in l)"],
    wrong={"def pairs(l, r): return {(a, b) for a in l for b in r}": (5, "pairs({'a', 'b'}, ")},
)

COURSES["keyword-only arguments and a parameter named patience"] = Tiny(
    """
    def stop_at(losses, patience=1, *more, best=min):
        "Return the best loss's index, plus the patience and any more numbers."
        return losses.index(best(losses)) + patience + sum(more)
    """,
    tests(
        '"stop_at"',
        "Case(losses=[3, 1, 2])",
        "Case(losses=[3, 1, 2], best=Code('max'))",
        "Case(losses=[3, 1, 2], patience=2).with_arguments(patience=5)",
        "Case([[3, 1, 2], 1, 10, 20])",
    ),
    right=["def stop_at(xs, p=1, *m, best=min): return xs.index(best(xs)) + p + sum(m)"],
    wrong={
        "def stop_at(xs, p=1, *m, best=min): return xs.index(min(xs)) + 1 + sum(m)": (
            5,
            "stop_at([3, 1, 2], best=max)",
        )
    },
)

COURSES["an argument that may change"] = Tiny(
    """
    def top(lst, skip):
        "Return the largest number that isn't in skip."
        return max(x for x in lst if x not in skip)
    """,
    "SAME = [3, 9, 1]\n"
    + tests('"top", may_change=["lst"]', "Case(lst=SAME, skip=[9])", "Case(lst=SAME, skip=[5])"),
    right=["def top(a, skip):\n    a.sort()\n    while (x := a.pop()) in skip: pass\n    return x"],
    wrong={
        "def top(a, skip):\n    skip.append(0)\n    return max(set(a) - set(skip))": (
            round(10 * (1 - Fault.EDGE.usual), 2),
            "changed its argument skip",
        )
    },
)

COURSES["two checking functions"] = Tiny(
    """
    def split(n):
        "Return any two different numbers that add up to n."
        return [0, n]
    """,
    """
    def expect(n):
        return {name: Satisfies(f"solutions.checks.c:{name}") for name in ("adds_up", "differ")}
    question = Question("split", expect)
    for aspect in ("adds_up", "differ"):
        question.row(judges=aspect, name=aspect, title=aspect)(lambda rng: [Case(n=4)])
    """,
    files={
        "solutions/checks/c.py": """
        SAFE_TO_SHIP = True
        def adds_up(result, n):
            return None if sum(result) == n else "the sum is wrong"
        def differ(result, n):
            return None if result[0] != result[1] else "they are the same"
        """
    },
    right=["def split(n): return -1, n + 1"],
    wrong={
        "def split(n): return 2, 2": (5, "they are the same"),
        "def split(n): return 1, 2": (5, "the sum is wrong"),
        "def split(n): return 7": (0, "can't be used"),
    },
)

ROOT_STUB = """\
import math

TOL = 1e-9
STEPS = 4 * int(-math.log2(TOL))


def middle(low, high):
    return (low + high) / 2


def root(x, tol=TOL):
    "Return the square root of x, which is 1 or more."
    low, high = 0, x
    for _ in range(STEPS):
        guess = ...
        # YOUR CODE HERE
        raise NotImplementedError
    return ...
"""
COURSES["starter code"] = Tiny(
    """
    import math
    import operator

    TOL = 1e-9
    STEPS = 4 * int(-math.log2(TOL))
    SECRET = 2

    def middle(low, high):  # GIVEN
        return (low + high) / 2

    def too_big(guess, x):
        return operator.pow(guess, SECRET) > x

    def root(x, tol=TOL):
        "Return the square root of x, which is 1 or more."
        low, high = 0, x
        for _ in range(STEPS):
            guess = middle(
                low, high
            )  # SOLUTION
            ### BEGIN SOLUTION
            low, high = (low, guess) if too_big(guess, x) else (guess, high)
            ### END SOLUTION
        assert high - low < tol  # SOLUTION NO PROMPT
        return low  # SOLUTION
    """,
    tests('"root"', "Case(x=2)", "Case(x=9)"),
    stub=ROOT_STUB,
    right=[ROOT_STUB.replace("guess = ...", "return x ** 0.5 + 0 * tol")],
    wrong={ROOT_STUB: (0, "Not started")},
)

COURSES["a given module and data files"] = Tiny(
    """
    import json
    from pathlib import Path
    from environments import TAX
    from prices import price

    def bill(item):
        "Return the item's price with its tax and its fee."
        with open(Path(__file__).parent / "fees.json") as file:
            return price(item) * (1 + TAX) + json.load(file)[item]
    """,
    tests('"bill"', "Case(item='tea')"),
    files={
        "assignment/prices.py": "PRICES = {'tea': 4}\ndef price(item): return PRICES[item]\n",
        "solutions/mistakes/bill.py": """
        from solutions.hw import bill as _right
        def no_fee(item):
            "The fee is left out."
            return _right(item) - 1
        """,
        "assignment/draw.py": "import a_package_that_grading_lacks\n",
        "assignment/fees.json": '{"tea": 1}',
        "environments/tax.txt": "0.25",
        "environments/__init__.py": """
        from pathlib import Path
        TAX = float((Path(__file__).resolve().parent / "tax.txt").read_text())
        """,
    },
    right=[
        "import json, prices, environments as e\nFEES = json.load(open('fees.json'))\n"
        "def bill(item): return prices.price(item) * (1 + e.TAX) + FEES[item]"
    ],
    wrong={"from prices import price\ndef bill(item): return price(item)": (0, "should be 6")},
)

COURSES["a class that the shared package doesn't export"] = Tiny(
    """
    def area(boxes):
        "Return the total area."
        return sum(box.width * box.height for box in boxes)
    """,
    "from environments.shapes import Box\n" + tests('"area"', "Case(boxes=[Box(2, 3)])"),
    files={
        "environments/__init__.py": "",
        "environments/shapes.py": """
        from dataclasses import dataclass
        @dataclass
        class Box:
            width: int
            height: int
        """,
    },
    right=["def area(boxes): return sum(b.height * b.width for b in boxes)"],
    wrong={"def area(boxes): return 5": (0, "from environments.shapes import Box; area([Box(")},
)

STACK_STUB = """\
class Stack:
    "Last in, first out."

    def __init__(self):
        self.items = []

    def push(self, item):
        "Put the item on top."
        raise NotImplementedError

    def pop(self):
        raise NotImplementedError

    @property
    def size(self):
        raise NotImplementedError
"""
STACK = """
class Stack:
    def __init__(self): self.held = ()
    def push(self, item): self.held += (item,); return self
    def pop(self): top, self.held = self.held[-1], self.held[:-1]; return top
    size = property(lambda self: len(self.held))
"""
COURSES["a class"] = Tiny(
    """
    class Stack:
        "Last in, first out."

        # GIVEN
        def __init__(self):
            self.items = []

        def push(self, item):
            "Put the item on top."
            self.items.append(item)

        def pop(self):
            return self.items.pop(self._top())

        @property
        def size(self):
            return len(self.items)

        def _top(self):
            return -1
    """,
    tests(
        '"Stack"',
        "Script('s = Stack(); s.push(7); s.size')",
        r"Script('s = Stack()\nfor x in xs:\n    s.push(x)\n[s.pop() for _ in xs]', xs=[1, 2, 3])",
        "Script('Stack().pop()') -> Raises('IndexError')",
        "Script('a, b = Stack(), Stack(); a.push(1); a.size, b.size')",
    ),
    files={
        "solutions/mistakes/Stack.py": """
        from solutions.hw import Stack
        class first_out(Stack):
            "It gives back the oldest item."
            def _top(self): return 0
        """
    },
    stub=STACK_STUB,
    right=[STACK],
    wrong={
        STACK.replace("self.held[-1], self.held[:-1]", "self.held[0], self.held[1:]"): (
            7.5,
            "It gives back the oldest item.",
        ),
        STACK_STUB: (0, "Not started"),
    },
)

COURSES["one-line edits"] = Tiny(
    DOUBLE,
    "",
    yaml="""course: CS *101*
due: 4 March, noon
module: hw1
questions:
  Doubling: {t0: 10, t1: 0}
""",
    files={
        "solutions/questions/q.py": None,
        "solutions/questions/Doubling.py": HEADER + tests('"double"', "Case(x=2)", "Case(x=-2)"),
        "solutions/mistakes/double.py": """
        from solutions.hw import double as _right
        def unsigned(x):
            "The sign is lost."
            return abs(_right(x))
        """,
        "assignment/hw.py": "def double(x):\n    raise NotImplementedError\n",
        "assignment/handout.md": "Work in `hw.py`.\n\n<!-- questions -->",
        "assignment/questions/doubling.md": "## Twice as much",
    },
    right=["def double(x): return abs(x + x)"],
    wrong={"def double(x): return x": (0, "should be 4")},
)

FIT = """
import numpy as np
from scipy import optimize
class Line:
    def fit(self, name):
        x, y = np.loadtxt(name, delimiter=",").T
        self.slope = optimize.lsq_linear(x[:, None], y).x[0]
    def at(self, x): return self.slope * x
"""
COURSES["a package, a data file and a class"] = Tiny(
    """
    import numpy as np
    import scipy.linalg

    class Line:
        "A line through the origin."

        def fit(self, name):
            "Fit it to the points in this file."
            x, y = np.loadtxt(name, delimiter=",").T
            self.slope = scipy.linalg.lstsq(x[:, None], y)[0][0]

        def at(self, x):
            "Return its height."
            return self.slope * x
    """,
    tests('"Line"', "Script('line = Line(); line.fit(\"points.csv\"); line.at(x)', x=2.0)"),
    # Importing scipy.optimize takes far more than either limit.
    yaml="module: hw\npackages: [scipy]\nquestions: {q: 10}\nlimits: {seconds: 0.1, memory_mb: 80}",
    files={"assignment/points.csv": "1,2\n2,4.5\n"},
    right=[FIT],
    wrong={FIT.replace("from scipy", "from yaml"): (0, "can't import yaml")},
)
