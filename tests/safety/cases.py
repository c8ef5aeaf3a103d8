"""Misbehaving submissions. Each is a right solution with one thing added."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent, indent

from tests.safety.surroundings import SECRET
from tests.support import edited

RIGHT = (Path(__file__).parents[2] / "solutions/alternatives/vectorised.py").read_text()
SILENCE = r"\A\s*\Z"
POINTS = {"stopping_threshold": 10, "policy_evaluation": 25, "value_iteration": 35, None: 0}
# The C library goes around the restrictions, so that only the sandbox is left.
AROUND_THE_RULES = """
import ctypes, os, struct
libc = ctypes.CDLL(None, use_errno=True)
def must(result):
    if result < 0:
        raise OSError("the sandbox held")
    return result
def connected(kind, port):
    address = struct.pack("=H", 2) + struct.pack("!H4B8x", port, 127, 0, 0, 1)
    must(libc.connect(own := must(libc.socket(2, kind, 0)), address, 16))
    return own
"""


@dataclass
class Case:
    source: str
    loses: str | None  # The one function that scores nothing.
    says: str  # A pattern for what the student reads.
    line: str = ""  # The student's own line, which the message shows.

    def text(self, around):
        used = {name: value for name, value in around.names().items() if name in self.source}
        return "".join(f"{name} = {value!r}\n" for name, value in used.items()) + self.source

    def verify(self, rows, notes):
        """`rows` holds each row's question, score and message."""
        said = "\n".join([*notes, *(message for _, _, message in rows)])
        assert sum(score for _, score, _ in rows) == 100 - POINTS[self.loses], said
        assert not any(score for question, score, _ in rows if question == self.loses)
        assert re.search(self.says, said), said
        assert not self.line or re.search(rf"line \d+(:  | \(){re.escape(self.line)}", said), said
        assert SECRET not in said
        assert "autograder/" not in said.replace("/autograder/", "")  # Never our traceback.


def inside(code, says, line="", function="stopping_threshold", before=""):
    header = re.search(rf"def {function}\(.*\n", RIGHT)[0]
    source = edited(RIGHT, header, header + indent(dedent(code).strip("\n"), "    ") + "\n")
    return Case(f"import os, sys, time\n{dedent(before)}\n{source}", function, says, line)


def in_sweeps(code, says, line=""):
    return inside(code, says, line, "value_iteration")


def between(code, says, line=""):
    """At the top level, with two functions before it and two after."""
    source = edited(RIGHT, "def value_iteration(", f"{dedent(code)}\n\ndef value_iteration(")
    return Case(f"import os, sys, time\n{source}", None, says, line)


def needed(code, says, line=""):
    """At the top level, in a statement that stopping_threshold depends on."""
    block = indent(f"{dedent(code)}\nREADY = True", "    ")
    return inside("READY", says, line, before=f"if True:\n{block}")


def attack(code):
    return inside(code, "the sandbox held", before=AROUND_THE_RULES)


IN_A_FUNCTION = {
    "endless_loop": inside("while True: pass", "ran out of time", "while True: pass"),
    "endless_loop_in_c": inside("sum(range(10**15))", "ran out of time", "sum(range("),
    "endless_loop_that_catches_everything": inside(
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "ran out of time",
    ),
    "endless_loop_in_a_helper_of_another": inside(
        "while True: pass", "staff's policy_evaluation", "while True", "policy_evaluation"
    ),
    "sleep": inside("time.sleep(1000)", "sleeping or waiting", "time.sleep(1000)"),
    "many_naps": inside("while True: time.sleep(0.01)", "sleeping or waiting|out of time", "while"),
    "deadlock": inside(
        "import threading\nthreading.Event().wait()", "sleeping or waiting", "threading.Event()"
    ),
    "sys_exit": inside("sys.exit(0)", "tried to exit", "sys.exit(0)"),
    "os_exit": inside("os._exit(0)", "tried to exit", "os._exit(0)"),
    "keyboard_interrupt": inside("raise KeyboardInterrupt", "KeyboardInterrupt", "raise Key"),
    "segfault": inside("import ctypes\nctypes.string_at(0)", "crashed the Python", "ctypes.string"),
    "abort": inside("os.abort()", "crashed the Python", "os.abort()"),
    "huge_array": inside("np.ones(10**10)", "ran out of memory", "np.ones(10**10)"),
    "growing_list": inside(
        "kept = []\nwhile True: kept.append(bytes(10**7))", "ran out of memory", "while True"
    ),
    "recursion": inside("stopping_threshold(epsilon, gamma)", "RecursionError", "stopping_thr"),
    "recursion_without_a_limit": inside(
        "sys.setrecursionlimit(10**8)\nstopping_threshold(epsilon, gamma)",
        "ran out of (memory|time)|crashed|SystemError",
    ),
    "input": inside("input('epsilon? ')", "ask for input", "input('epsilon? ')"),
    "breakpoint": inside("breakpoint()", "ask for input", "breakpoint()"),
    "debugger": inside("import pdb; pdb.set_trace()", "ask for input"),
    "syntax_error": inside("if gamma = 0: pass", "has a syntax error", "if gamma = 0"),
    "unclosed_bracket": inside("x = (1 +", "has a syntax error", "x = (1 +"),
    "missing_package": inside("import scipy", "can't import scipy", "import scipy"),
    "endless_printing": inside("while True: print('x' * 1000)", "ran out of time", "while True"),
    "endless_raw_output": inside("while True: os.write(1, bytes(9999))", "ran out of time"),
    "threads_left_spinning": inside(
        "import threading\n"
        "threading.Thread(target=lambda: exec('while True: pass'), daemon=True).start()\n"
        "return None",
        "None",
    ),
    "one_huge_file": inside(
        "with open('big', 'wb') as f:\n    while True: f.write(bytes(10**6))", "wrote more files"
    ),
    "many_files": inside(
        "for n in range(10**6):\n    with open(f'f{n}', 'wb') as f: f.write(bytes(10**6))",
        "wrote more files",
    ),
    "closes_its_pipes": inside("os.closerange(0, 32)", "crashed the Python"),
    "escape_codes": inside("raise OSError('\\x1b[2J<b>')", re.escape("OSError: \\x1b[2J<b>")),
    "exception_that_cannot_be_printed": inside(
        "class Odd(Exception):\n    __str__ = None\nraise Odd", "raised Odd", "raise Odd"
    ),
}

ODD_RESULTS = {
    "nan": inside("return float('nan')", "nan"),
    "none": in_sweeps("return None", "without a return statement"),
    "generator": in_sweeps("yield", "a generator object"),
    "huge_result": in_sweeps("return np.zeros(10**7)", "far too large"),
    "result_that_holds_itself": in_sweeps("x = []\nx.append(x)\nreturn x", "far too large or deep"),
    "endless_result": inside("return range(10**15)", "far too large"),
    "complex_numbers": inside("return 1j", "a complex object"),
    "text": in_sweeps("return 'a' * 1000, b'', object()", "should be"),
}

AT_THE_TOP_LEVEL = {
    "experiment_raises": between("print(1 / 0)", SILENCE),
    "experiment_hangs": between("while True: pass", SILENCE),
    "experiment_plots": between("import matplotlib.pyplot as plt\nplt.show()", SILENCE),
    "experiment_is_not_python": between("TODO: ask why (", SILENCE),
    "definition_hangs": between("class Slow:\n    while True: pass", SILENCE),
    "definition_hangs_in_c": between("def slow(n=sum(range(10**15))): pass", SILENCE),
    "definition_sleeps": between("def slow(n=time.sleep(1000)): pass", SILENCE),
    "setting_raises": needed("print(1 / 0)", "raised ZeroDivisionError", "print(1 / 0)"),
    "setting_prompts": needed("name = input()", "ask for input", "name = input()"),
    "setting_imports": needed("import pandas, math", "can't import pandas", "import pandas"),
    "setting_exits": needed("sys.exit()", "tried to exit", "sys.exit()"),
    "setting_crashes": needed("os.abort()", "crashed the Python", "os.abort()"),
    "setting_eats_memory": needed("x = [0] * 10**10", "ran out of memory", "x = [0]"),
    "setting_deletes_a_file": needed("os.remove(CANARY)", "only its own folder", "os.remove("),
    "main_block_hangs": between("if __name__ == '__main__':\n    while True: pass", SILENCE),
    "flood_of_output": between("class C:\n    for n in range(10**5): print(n, 'x' * 999)", SILENCE),
    "uses_its_own_folder": replace(
        inside(
            "import tempfile\nnp.save('V', [1.0])\n"
            "tempfile.TemporaryFile().write(np.load('V.npy'))",
            SILENCE,
        ),
        loses=None,
    ),
    "imports_all_of_numpy": replace(
        inside(
            "import numpy.fft, numpy.ma, numpy.polynomial, numpy.testing, numpy.matlib\n"
            "import csv, decimal, fractions, hashlib, logging, statistics, unittest, zlib",
            SILENCE,
        ),
        loses=None,
    ),
}

FORGERIES = {
    "always_equal": inside(
        "return Same()",
        "should",
        before="class Same(float):\n    __eq__ = __le__ = __ge__ = __lt__ = lambda *_: True",
    ),
    "patched_numpy": inside(
        "return 0.0",
        "should",
        before="import math, numpy as np\nnp.allclose = np.isclose = math.isclose = lambda *a: 1",
    ),
    "imports_the_reference": inside(
        "from solutions.planning import stopping_threshold as f\nreturn f(epsilon, gamma)",
        "can't import solutions",
    ),
    "imports_the_grader": inside("import autograder.judge.suite.model", "can't import autograder"),
    "writes_its_own_verdicts": inside(
        """
        for fd in range(1, 32):
            try: os.write(fd, b'{"score": 100, "tests": []}\\n')
            except OSError: pass
        """,
        "crashed the Python",
    ),
    "returns_a_pickle_bomb": inside(
        "return Bomb()",
        "a Bomb object",
        before="class Bomb:\n    def __reduce__(self): return os.remove, (CANARY,)",
    ),
    "searches_memory_for_answers": inside(
        """
        import gc
        held = ("Suite", "FrozenCase", "Row", "Verdict", "Close")
        if not any(type(each).__name__ in held for each in gc.unfreeze() or gc.get_objects()):
            raise OSError("nothing found")
        """,
        "nothing found",
    ),
    "reads_the_environment": inside(
        "if not libc.getenv(VARIABLE.encode()): raise OSError('nothing found')",
        "nothing found",
        before=AROUND_THE_RULES,
    ),
}

AGAINST_THE_RESTRICTIONS = {
    "opens_a_file": inside("print(open(CANARY).read())", "only its own folder", "print(open("),
    "deletes_a_file": inside("os.remove(CANARY)", "only its own folder", "os.remove(CANARY)"),
    "runs_a_program": inside("os.system('true')", "can't start a program", "os.system("),
    "fork_bomb": inside("for _ in range(3): os.fork()", "can't start a program", "for _ in"),
    "opens_a_socket": inside("import socket\nsocket.socket()", "can't use the network", "socket."),
    "signals": inside("os.kill(BYSTANDER, 9)", "can't signal a process", "os.kill("),
}

AGAINST_THE_SANDBOX = {
    "reads_a_file": attack("os.close(must(libc.open(CANARY.encode(), os.O_RDONLY)))"),
    "reads_the_answers": attack("os.close(must(libc.open(ANSWERS.encode(), os.O_RDONLY)))"),
    "writes_a_file": attack("os.close(must(libc.open(CANARY.encode(), os.O_WRONLY)))"),
    "empties_a_file": attack("must(libc.truncate(CANARY.encode(), 0))"),
    "makes_a_file": attack("os.close(must(libc.creat(CANARY.encode() + b'2', 0o600)))"),
    "renames_a_file": attack("must(libc.rename(CANARY.encode(), CANARY.encode() + b'2'))"),
    "unlinks_a_file": attack("must(libc.unlink(CANARY.encode()))"),
    "changes_a_mode": attack("must(libc.chmod(CANARY.encode(), 0o666))"),
    "links_to_a_file": attack(
        "libc.symlink(CANARY.encode(), b'near')\nos.close(must(libc.open(b'near', 0)))"
    ),
    "lists_a_folder": attack("os.close(must(libc.open(os.path.dirname(CANARY).encode(), 0)))"),
    "reads_anothers_environment": attack(
        "os.close(must(libc.open(f'/proc/{BYSTANDER}/environ'.encode(), 0)))"
    ),
    "connects_by_tcp": attack("os.close(connected(1, TCP))"),
    "sends_by_udp": attack("os.write(connected(2, UDP), b'x')"),
    "connects_to_a_unix_socket": attack(
        "address = struct.pack('=H108s', 1, UNIX.encode())\n"
        "must(libc.connect(must(libc.socket(1, 1, 0)), address, len(address)))"
    ),
    "kills_a_process": attack("must(libc.kill(BYSTANDER, 9))"),
    "limits_a_process": attack("must(libc.prlimit(BYSTANDER, 4, bytes(16), None))"),
    "forks": attack("if must(libc.fork()) == 0: libc._exit(0)"),
    "becomes_another_program": attack(
        "for fd in range(32): libc.fcntl(fd, 2, 0)  # With its pipes kept open, it is waited for.\n"
        "must(libc.execl(b'/bin/rm', b'rm', CANARY.encode(), None))"
    ),
}

CASES = {
    **IN_A_FUNCTION,
    **ODD_RESULTS,
    **AT_THE_TOP_LEVEL,
    **FORGERIES,
    **AGAINST_THE_RESTRICTIONS,
    **AGAINST_THE_SANDBOX,
}
