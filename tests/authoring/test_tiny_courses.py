"""An instructor's own homework, from the audit to the marks."""

import json
import zipfile
from contextlib import closing
from dataclasses import replace
from textwrap import dedent

import pytest

import autograder
from autograder.authoring.audit import audit
from autograder.authoring.course import copy_course, find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.origin import SEED_FILE
from autograder.authoring.stubs import stubs_of
from autograder.classroom.grade_class import grade_class
from autograder.classroom.output.summary import describe
from autograder.classroom.run.grade_one import grade_one
from autograder.errors import InputError
from autograder.judge.execution.session import Session, load_of
from autograder.judge.submission.program import Program
from autograder.publish.handout import handout, markdown
from autograder.publish.release import publish
from autograder.sandbox.confinement import confined
from tests.authoring.tiny_courses import COURSES, DOUBLE, FIT, HEADER, ROOT_STUB, Tiny
from tests.authoring.tiny_courses import tests as question
from tests.support import notebook_of, score

WITH_SCIPY = COURSES["a package, a data file and a class"]


def suite_of(tiny, folder):
    return frozen(find_course(tiny.write(folder)))


def graded_class(suite, folder, sources):
    for number, source in enumerate(sources):
        (folder / f"class/s{number}").mkdir(parents=True)
        (folder / f"class/s{number}/{suite.module}.py").write_text(source)
    return grade_class(folder / "class", folder / "out", suite, jobs=1)


@pytest.mark.parametrize("name", COURSES)
def test_audit_publish_check_and_grade(name, tmp_path, run):
    tiny, dist, student = COURSES[name], tmp_path / "dist", tmp_path / "student"
    course = find_course(tiny.write(tmp_path / "course"))
    suite = frozen(course)
    assert publish(course, suite, dist).problems == []
    zipfile.ZipFile(dist / "student.zip").extractall(student)
    work = student / f"{suite.module}.py"
    if tiny.stub:
        assert work.read_text() == tiny.stub

    for source in tiny.right:
        work.write_text(source)
        assert f"Release {suite.release}" in run("check.py", cwd=student)
    for source, (_, words) in tiny.wrong.items():
        work.write_text(source)
        assert words in run("check.py", "--all", cwd=student, status=1)
    # From the cache this time, as a TA would.
    outcome = graded_class(frozen(course), tmp_path, [*tiny.right, *tiny.wrong])
    scores = [10] * len(tiny.right) + [points for points, _ in tiny.wrong.values()]
    assert [each.score for each in outcome.students] == scores

    if tiny is WITH_SCIPY:
        work.write_text(FIT)
        run("-m", "otter", "run", "-a", dist / "autograder.zip", work, cwd=dist)
        results = json.loads((dist / "results.json").read_text())
        assert [test["score"] for test in results["tests"]] == [10]
        assert f"Release {suite.release}" in results["output"]
        assert b"scipy" in zipfile.ZipFile(dist / "autograder.zip").read("environment.yml")
        assert "pip install numpy scipy" in (student / "handout.md").read_text()


def test_one_line_edits_reach_the_handout_and_leave_only_warnings(tmp_path):
    course = find_course(COURSES["one-line edits"].write(tmp_path))
    text = markdown(handout(course, suite := frozen(course)))
    assert text.startswith("# Tiny\n\nCS \\*101\\* · Due 4 March, noon\n\nWork in `hw1.py`.")
    assert "## Twice as much" in text
    assert course.handed_out == {}
    dropped, unproved = audit(course, suite).warnings
    assert dropped.startswith("With 0 points for t1: double's mistake unsigned passes")
    assert unproved.startswith("No mistake fails Doubling's test t0.")


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (None, True),
        ("Double it.\n\n### Hints", True),
        ("<!-- draft -->\n## Twice", False),
        ("Twice\n-----\nDouble it.", False),
    ],
)
def test_a_question_without_a_heading_gets_one_from_its_name(tmp_path, text, added):
    files = {
        "solutions/questions/q.py": None,
        "solutions/questions/double_it.py": HEADER + question('"double"', "Case(x=1)"),
        "assignment/questions/double_it.md": text,
    }
    tiny = Tiny(DOUBLE, "", files=files, yaml="module: hw\nquestions: {double_it: 10}")
    course = find_course(tiny.write(tmp_path))
    start = "# Tiny\n\n" + "## Double it\n\n" * added + (text or "")
    assert markdown(handout(course, frozen(course))).startswith(start)


@pytest.mark.parametrize(
    ("reference", "text", "complaint"),
    [
        (DOUBLE, "class Even(Matcher): pass", "line 2: TypeError: a course can't define a matcher"),
        (DOUBLE, question('"double"', "Case(2)"), "give 2 its parameter's name"),
        (DOUBLE, question('"double"', "Case(x=2, y=1)"), "The parameters are x"),
        (DOUBLE, question('"double"', "Case(x=object())"), "isn't plain data"),
        (DOUBLE, question('"double"', "Case(x=Code('Box(1)'))"), "no file in environments/"),
        (
            DOUBLE,
            question('"double"', "Case(x=None)"),
            r"raised TypeError.* solutions/hw.py, line 3",
        ),
        (DOUBLE, question('"double", may_change="y"', "Case(x=1)"), "may_change names y"),
        (DOUBLE, question('"double"', "Script('y = double(1)')"), "last line must be"),
        (DOUBLE, question('"double"', "Script('doubel(1)')"), "never uses double"),
        (DOUBLE, question('"double"', "Script('double(patience)', patience=2)"), "with_arguments"),
        (DOUBLE, question('"double"', "Case(x=1) -> Equal(range(2))"), "only plain data"),
        (DOUBLE, question('"double"', "Case(x=1) -> Not(Satisfies('a:b'))"), "inside"),
        (
            "def f(patience=1): ...",
            question('"f"', "Case(patience=2)"),
            r"with_arguments\(patience=",
        ),
        ("def f(): return iter([])", question('"f"', "Case()"), "Yield a Script"),
        ("def f(xs): xs.sort()", question('"f"', "Case(xs=[2, 1])"), "every result is None"),
        ("class C: ...", question('"C"', "Case()"), "C is a class, so yield a Script"),
    ],
)
def test_a_question_that_could_give_wrong_marks_is_refused(tmp_path, reference, text, complaint):
    with pytest.raises(InputError, match=complaint) as error:
        suite_of(Tiny(reference, text), tmp_path)
    assert str(error.value).startswith("solutions/questions/q.py, line ")


def stub_of(reference, tmp_path):
    case = "Script('f and 1')"
    return stubs_of(suite_of(Tiny(reference, question('"f"', case)), tmp_path)).script


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("# BEGIN SOLUTION\n    return 1", "line 3: this solution has no # END"),
        ("return 1\n    # END SOLUTION", "line 4: BEGIN and END SOLUTION go in pairs"),
        ("# START SOLUTION\n    return 1", "line 3: this looks like a marker"),
        ("if x:  # SOLUTION\n        return 1", "line 3: # SOLUTION marks one simple statement"),
        ("y = 1  # SOLUTION\n    return helper(y)", r"but not helper \(line 1\)"),
        ("return 1  # SOLUTION NO PROMPT", "without the solutions, this isn't Python"),
    ],
)
def test_markers_that_could_leak_or_break_the_stub_are_refused(tmp_path, body, complaint):
    with pytest.raises(InputError, match=complaint):
        stub_of(f"helper = lambda y: y\ndef f(x):\n    {body}\n", tmp_path)


def test_a_stub_keeps_prompts_and_helpers_with_blanks_and_puts_subclasses_last(tmp_path):
    reference = '''\
    from collections import Counter, deque
    def step(x):
        # begin solution no prompt
        return deque(x)
        # end solution
        """ # BEGIN PROMPT
        return Counter(...)
        """ # END PROMPT
    def unused(x):
        return x  # SOLUTION
    class f:
        LIMIT = 3
        ANSWER = 4
        def go(self):
            return step(self.LIMIT)  # GIVEN
        def run(self):  # GIVEN
            return step(self.LIMIT)
    # GIVEN
    class g(f):
        pass
    '''
    assert stub_of(reference, tmp_path) == dedent("""\
    from collections import Counter


    def step(x):
        return Counter(...)


    class f:

        LIMIT = 3

        def go(self):
            raise NotImplementedError

        def run(self):
            return step(self.LIMIT)


    class g(f):
        pass
    """)


def test_a_stub_keeps_the_constants_that_its_docstring_names_but_no_answer(tmp_path):
    reference = """\
    import math
    BASE = 25
    BONUS = math.floor(2 * BASE)
    BON = LETTERS = V = a = gamma = MDP = 1
    def SOLVE(): return 2
    BEST = SOLVE()
    TWICE = 2 * BEST
    RULE = lambda x: x
    TABLE = []
    for n in range(3): TABLE.append(n)
    def f(MDP):
        "Seven letters earn a BONUS. See V, gamma, MDP, SOLVE, BEST, TWICE, RULE and TABLE."
        return BONUS
    """
    opening = stub_of(reference, tmp_path).partition("\n\n\ndef f")[0]
    assert opening == "import math\nBASE = 25\nBONUS = math.floor(2 * BASE)"


def test_untouched_starter_code_is_no_rival_to_the_work_beside_it(tmp_path):
    tiny = COURSES["starter code"]
    suite = suite_of(tiny, tmp_path)
    files = {"hw.py": ROOT_STUB.encode(), "hw.ipynb": notebook_of(tiny.right[0]).encode()}
    with confined(suite, []) as spawn:
        graded = grade_one(suite, files, None, spawn)
    assert (graded.file, score(graded)) == ("hw.ipynb", 10)


def test_a_script_with_a_loop_is_shown_as_python(tmp_path):
    script = "for x in xs:\n    y = double(x)\ny"
    tiny = Tiny(DOUBLE, question('"double"', f"Script({script!r}, xs=[3])"))
    graded_class(suite_of(tiny, tmp_path / "course"), tmp_path, ["def double(x): return x"])
    page = (tmp_path / "out/feedback/s0.html").read_text("utf-8")
    assert "On the script that ends in `y` with xs=[3], the result should be 6" in page
    assert f"Try it:  \nfrom hw import *\nxs = [3]\n{script}" in page


@pytest.mark.parametrize(
    ("x", "numpy"), [("1", ""), ("Code('np.ones(2)')", "import numpy as np; ")]
)
def test_try_it_imports_numpy_only_if_a_case_uses_it(tmp_path, x, numpy):
    suite = suite_of(Tiny(DOUBLE, question('"double"', f"Case(x={x})")), tmp_path)
    assert suite.imports("hw") == f"{numpy}from hw import *"


def test_a_broken_check_is_the_courses_fault_and_junk_is_the_students(tmp_path):
    tiny = COURSES["two checking functions"]
    check = tiny.files["solutions/checks/c.py"].replace('"the sum is wrong"', "misspelt")
    suite = suite_of(replace(tiny, files={"solutions/checks/c.py": check}), tmp_path / "course")
    outcome = graded_class(suite, tmp_path, ["def split(n): return 1, 2", "def split(n): return 7"])
    unlucky, junk = outcome.students
    assert (unlucky.status, unlucky.score) == ("error", None)
    assert "solutions.checks.c:adds_up failed (NameError)" in unlucky.reason
    assert (junk.status, junk.score) == ("graded", 0)
    assert "s1: solutions.checks.c:adds_up failed (TypeError)" in describe(outcome)


def test_grade_refuses_a_course_whose_reference_loses_points(tmp_path, run):
    Tiny(DOUBLE, question('"double", lambda x: Equal(3)', "Case(x=1)")).write(tmp_path)
    command = "-m", "autograder", "grade", "solutions/hw.py", "--out", "out"
    assert "the reference scores 0 of 10" in run(*command, cwd=tmp_path, status=2)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "name", ["environments/tax.txt", "assignment/fees.json", "assignment/prices.py"]
)
def test_editing_a_given_file_changes_the_tests_and_the_release(tmp_path, name):
    before = suite_of(COURSES["a given module and data files"], tmp_path)
    text = (tmp_path / name).read_text()
    (tmp_path / name).write_text(text.translate(str.maketrans("145", "789")))
    after = frozen(find_course(tmp_path))
    assert not after.tasks[0].rows[0].cases[0].expected["result"].accepts(6)
    assert before.release != after.release


def test_only_copies_of_the_stubs_are_kept_from_students(tmp_path):
    names = ["hw.py", "hw.csv", "demo.py", "planning.py", "planning.ipynb"]
    files = [
        *(f"assignment/{name}" for name in names),
        "solutions/demo.py",
        "solutions/planning.py",
    ]
    course = find_course(Tiny(DOUBLE, "", files=dict.fromkeys(files, "")).write(tmp_path))
    assert list(course.handed_out) == ["demo.py", "hw.csv"]


def test_data_past_the_limit_is_handed_out_with_a_warning(tmp_path):
    tiny = Tiny(DOUBLE, question('"double"', "Case(x=1)"), files={"assignment/a.csv": "1" * 2**23})
    course = find_course(tiny.write(tmp_path))
    assert (list(course.handed_out), course.data) == (["a.csv"], {})
    assert "Graded code can't open a.csv" in audit(course, frozen(course)).warnings[0]


def test_the_sandbox_opens_only_the_listed_packages(tmp_path, monkeypatch):
    """They lie beside an installed copy of the answers, on which one of them even depends."""
    site = tmp_path / "site-packages"
    files = {
        "listed": "listed/__init__.py",
        "needed": "needed.py",
        "optional": "optional/__init__.py",
        "mdp_homework": "autograder/course/solutions/planning.py",
    }
    needs = ["needed>=1", "mdp-homework", "optional; extra == 'more'"]
    for name, file in files.items():
        (site / file).parent.mkdir(parents=True, exist_ok=True)
        (site / file).write_text("#")
        (info := site / f"{name}-1.dist-info").mkdir()
        (info / "RECORD").write_text(f"{file},,\n")
        lines = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {each}" for each in needs)]
        (info / "METADATA").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(site)
    tiny = Tiny(DOUBLE, question('"double"', "Case(x=1)"))
    suite = suite_of(replace(tiny, yaml=f"packages: listed\n{tiny.yaml}"), tmp_path / "course")
    source = "import listed, needed\ndef read(path): return needed and open(path).read()"
    # Without the restrictions, so that only the sandbox is in the way.
    load = replace(load_of(Program.of("hw.py", {"hw.py": source}), suite), restricted=False)
    with confined(suite, []) as spawn, closing(Session(spawn, load)) as session:
        outcomes = [session.call("read", [str(site / file)], 5) for file in files.values()]
    assert [each.value for each in outcomes[:2]] == ["#", "#"]
    assert [each.failure.classes[0] for each in outcomes[2:]] == ["PermissionError"] * 2


@pytest.mark.parametrize(
    ("package", "command"),
    [("no-such-package", "pip install no-such-package"), ("scipy<1", 'pip install "scipy<1"')],
)
def test_a_missing_package_stops_grading_with_the_command_that_installs_it(
    tmp_path, package, command
):
    with pytest.raises(InputError, match=command):
        suite_of(replace(WITH_SCIPY, yaml=WITH_SCIPY.yaml.replace("scipy", package)), tmp_path)


def test_init_draws_the_seed_so_that_clones_share_it(tmp_path):
    for name in "ab":
        copy_course(tmp_path / name)
    assert len({(tmp_path / name / SEED_FILE).read_text() for name in "ab"}) == 2
    assert "seed" not in (tmp_path / "a/.gitignore").read_text()


def test_a_short_utf8_file_is_not_taken_for_another_encoding(tmp_path):
    title = "Veta 👩‍🎨 ✅"
    text = f"title: {title}\ncourse: CS 101\nmodule: hw\nquestions:\n  q: 10\n"
    (tmp_path / "homework.yaml").write_bytes(text.encode())
    assert find_course(tmp_path).config.title == title


def test_the_version(run, tmp_path):
    assert (
        run("-m", "autograder", "--version", cwd=tmp_path) == f"homework {autograder.__version__}\n"
    )
