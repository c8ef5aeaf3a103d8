"""Made-up scripts and notebooks with real students' habits, and what Python itself makes of them.

`python -m tests.engine.habits FOLDER` prints the names of the subfolders whose work is right when
it is imported in plain Python, or run from the top in IPython.
"""

import contextlib
import importlib
import io
import json
import os
import random
import sys
from pathlib import Path

from tests.support import edited, notebook_of

RIGHT = (Path(__file__).parents[2] / "solutions/alternatives/vectorised.py").read_text()
HELPER = "def look_ahead(R, P, gamma, V):\n    return R + gamma * (P @ V).T\n"
# Each makes the expression beside it equal 1. The solution is wrong with any other value.
SETTINGS = [
    ("ONE = 1", "ONE"),
    ("ONE = 0\nONE += 1", "ONE"),
    ("class S:\n    def __init__(self):\n        self.one = 1\n\nCFG = S()", "CFG.one"),
    ("class S:\n    one = 0\n\nS.one = 1", "S.one"),
    ("CFG = {'one': 0}\nCFG.update(one=1)", "CFG['one']"),
    ("CFG = {'one': 0}\nother = CFG\nother['one'] = 1", "CFG['one']"),
    ("CFG = {'one': 0}\ndef fill(c):\n    c['one'] = 1\n\nfill(CFG)", "CFG['one']"),
    ("ONE = 0\ndef setup():\n    global ONE\n    ONE = 1\n\nsetup()", "ONE"),
    ("TABLE = []\nfor n in range(3):\n    TABLE.append(n)", "TABLE[1]"),
    ("name = 'ONE'\nglobals()[name] = 1", "ONE"),
    ("exec('ONE = 1')", "ONE"),
    ("import types\nCFG = types.SimpleNamespace(one=0)\nsetattr(CFG, 'one', 1)", "CFG.one"),
    ("np.save('one.npy', 1)\nONE = int(np.load('one.npy'))", "ONE"),
    ("import os\nos.environ['ONE'] = '1'\nONE = int(os.environ.pop('ONE', 0))", "ONE"),
    ("try:\n    import no_such_gpu\n    ONE = 0\nexcept ImportError:\n    ONE = 1", "ONE"),
    ("import importlib.util\nONE = int(not importlib.util.find_spec('no_such_gpu'))", "ONE"),
    (
        "import dataclasses\n@dataclasses.dataclass\nclass S:\n    one: int = 1\n\nCFG = S()",
        "CFG.one",
    ),
    (
        "ALL = {}\ndef add(f):\n    ALL['f'] = f\n    return f\n\n@add\ndef one():\n    return 1",
        "ALL['f']()",
    ),
    ("(ONE := 1)\nsquares = [ONE for ONE in range(5)]", "ONE"),
    ("match 1:\n    case ONE:\n        pass", "ONE"),
    ("with open('one.txt', 'w') as f:\n    f.write('1')\nONE = int(open('one.txt').read())", "ONE"),
]
LATE_SETTINGS = [  # These use the graded functions.
    ("ONE = round(stopping_threshold(1, 0.5))", "ONE"),
    ("class S:\n    one = 0\n\nsetattr(S, 'one', round(stopping_threshold(1, 0.5)))", "S.one"),
]
KERNEL_SETTINGS = [
    ("%time ONE = 1", "ONE"),
    ("ONE = %time int('1')", "ONE"),
    ("%%time\n%pwd\nONE = 1", "ONE"),
    ("%%capture\nONE = 1\nprint(ONE)", "ONE"),
    ("    ONE = 1", "ONE"),
    (">>> ONE = 1", "ONE"),
    ("# Not graded\nONE = 1", "ONE"),
    ("if __name__ == '__main__':\n    ONE = 1", "ONE"),
    (
        "import sys\nif 'colab' in sys.modules:\n    !pip install gym \\\n  tqdm\nelse:\n    ONE = 1",
        "ONE",
    ),
]
EXTRAS = [
    "from environments import *\nR, P = rover()\nV, policy, residuals = value_iteration(R, P, 0.9)",
    "from environments import rover\nfor gamma in (0.5, 0.9):\n    print(policy_iteration(*rover(), gamma))",
    "assert stopping_threshold(1, 0.5) == 1",
    "import matplotlib.pyplot as plt\nif False:\n    plt.plot([1, 2])\n    plt.show()",
    "try:\n    import yaml\n    import math\nexcept ImportError:\n    print('install it')",
    "import time\nstart = time.time()\nprint(time.time() - start)",
    "np.random.seed(0)\nnp.set_printoptions(precision=3)",
    "if __name__ == '__main__':\n    print(stopping_threshold(1, 0.9))",
    "def show(V):\n    import matplotlib.pyplot as plt\n    plt.plot(V)",
]
MAGICS = ["%pwd", "!true", "files = !true", "%timeit -n1 -r1 1", "%%timeit -n1 -r1\nONE = 0", "pwd"]


def submission(seed):
    """Files by name."""
    rng = random.Random(seed)
    in_kernel = seed % 2
    setting, one = rng.choice(SETTINGS + LATE_SETTINGS + KERNEL_SETTINGS * 2 * in_kernel)
    source = edited(
        RIGHT, "look_ahead(R, P, gamma, V).max", f"{one} * look_ahead(R, P, gamma, V).max"
    )
    files, opening = {}, []
    if rng.random() < 0.5:
        name = rng.choice(["helpers", "utils", "lib/maths", *["statistics"] * (not in_kernel)])
        files[f"{name}.py"], loading = HELPER, f"from {name.replace('/', '.')} import look_ahead"
        if rng.random() < 0.4:
            files |= {"inner.py": HELPER, f"{name}.py": "from inner import *\nprint('loaded')"}
        if in_kernel and rng.random() < 0.5:
            loading = f"%run {name}.py"
        elif in_kernel and rng.random() < 0.5 and "/" not in name:
            opening.append(f"%%writefile {name}.py\n{files.pop(f'{name}.py')}")
        source = edited(source, HELPER, "")
        opening.append(loading)
    imports, *functions = source.split("\n\n\n")
    late = (setting, one) in LATE_SETTINGS
    cells = [imports, *opening, *[setting] * (not late), *functions, *[setting] * late]
    cells += rng.sample(EXTRAS, rng.randrange(4))
    if not in_kernel:
        return files | {"planning.py": "\n\n".join(cells) + "\n"}
    for magic in rng.sample(MAGICS, rng.randrange(3)):
        cells.insert(rng.randrange(len(cells)), magic)
    return files | {"planning.ipynb": notebook_of(*cells)}


def names_after_running(folder, shell):
    if (folder / "planning.py").exists():
        return vars(importlib.import_module("planning"))
    shell.reset()
    for cell in json.loads((folder / "planning.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            importlib.invalidate_caches()
            shell.run_cell("".join(cell["source"])).raise_error()
    return shell.user_ns


def is_right(folder, shell):
    from environments import rover

    os.chdir(folder)
    sys.path.insert(0, str(folder))
    for name in ("planning", "helpers", "utils", "lib", "lib.maths", "statistics", "inner"):
        sys.modules.pop(name, None)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            V = names_after_running(folder, shell)["value_iteration"](*rover(), 0.5, 1e-9, 2)[0]
        return list(V) == [1.5, 0.25, 0, 0, 0, 2.5, 15]
    except Exception:
        return False
    finally:
        sys.path.remove(str(folder))


if __name__ == "__main__":
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    print(*(path.name for path in sorted(Path(sys.argv[1]).iterdir()) if is_right(path, shell)))
