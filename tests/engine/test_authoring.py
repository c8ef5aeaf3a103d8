"""What an instructor is told about a mistake in the course."""

import multiprocessing
import shutil
from datetime import UTC, datetime

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.config import load_config
from autograder.authoring.course import find_course
from autograder.authoring.freeze import freeze, frozen
from autograder.authoring.origin import SEED_FILE
from autograder.errors import InputError
from autograder.judge.suite.model import Suite
from autograder.publish.handout import handout
from autograder.publish.release import build
from autograder.publish.student_zip import starting_files
from autograder.sandbox.confinement import unconfined
from tests.support import edited

QUESTION = "solutions/questions/stopping_threshold.py"
LATE = "late:\n  due: 2031-03-04 23:59\n  zone: America/New_York\n  percent_per_day: 10\n"
SCALED = """
from autograder.authoring import mistake
@mistake(factor=[1, 3, 7])
def scaled(epsilon, gamma, *, factor):
    "It is too large."
    return factor * _right(epsilon, gamma)
"""


def change(folder, name, before, after):
    """Edits a file, and gives the line of the edit."""
    text = (folder / name).read_text()
    (folder / name).write_text(edited(text, before, after))
    return text[: text.index(before)].count("\n") + 1


def set_only(folder, *questions):
    lines = "".join(f"  {question}: 10\n" for question in questions)
    (folder / "homework.yaml").write_text(f"title: T\nmodule: planning\nquestions:\n{lines}")


@pytest.mark.parametrize(
    ("before", "after", "complaint"),
    [
        ("limits:", "limit:", "limit is not a setting. Did you mean limits?"),
        ("  seconds: 2", "  second: 2", "limits.second is not a setting. Did you mean seconds?"),
        ("  seconds: 2", "  seconds: soon", "limits.seconds is 'soon'"),
        ("rover_values: 1", "rover_values: 2,5", "policy_evaluation.rover_values is '2,5'"),
        ("rover_values: 1", "rover_values: -1", "greater than or equal to 0"),
        ("rover_values: 1", "rover_values: .nan", "rover_values is '.nan'"),
        ("rover_values: 1", "rover_values:", "rover_values is empty"),
        ("rover_values: 1", "rover_value: 2", "is not a test. Did you mean rover_values?"),
        ("    action_indices: 1.5", "    rover_values: 3", "rover_values is given twice"),
        ("  policy_evaluation:", "  policy_evalution:", "Did you mean policy_evaluation?"),
        ("    rover_values", "\trover_values", "Indent with spaces"),
        ("title: Planning", 'title: "Planning', "put quotes around"),
        ("  policy_iteration:", "policy_iteration:", "If it is a question, indent it."),
        ("title: Planning", "title: Homework #3", "title ends at the #"),
        ("rover_values: 1", "rover_values: [2]", "rover_values is a list"),
        ("module: planning", "module: planning.py", "without .py"),
        ("module: planning", "module: check", "uses that name"),
        ("module: planning", "packages: [scipy, 'a b']\nmodule: planning", "as pip does"),
        ("module: planning", "packages: [yaml]\nmodule: planning", "which pip calls PyYAML"),
        ("module: planning", "packages: mdp_homework\nmodule: planning", "holds the answers"),
    ],
)
def test_a_fault_in_the_yaml_is_given_its_line(course_copy, before, after, complaint):
    line = change(course_copy, "homework.yaml", before, after)
    with pytest.raises(InputError) as error:
        frozen(find_course(course_copy))
    assert str(error.value).startswith(f"homework.yaml, line {line}:")
    assert complaint in str(error.value)


@pytest.mark.parametrize("setting", ["title: ", "rover_values: ", "seconds: ", "memory_mb: "])
def test_a_missing_space_after_a_colon_changes_nothing(course_copy, setting):
    before = find_course(course_copy).config.model_dump()
    change(course_copy, "homework.yaml", setting, setting.strip())
    assert find_course(course_copy).config.model_dump() == before


def test_a_row_without_points_is_not_dropped_in_silence(course_copy):
    change(course_copy, "homework.yaml", "    rover_values: 1\n", "")
    with pytest.raises(InputError, match="has no points for rover_values"):
        frozen(find_course(course_copy))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_yaml_as_people_save_it(course, tmp_path, encoding):
    text = (course.root / "homework.yaml").read_text().replace("title: Planning", "Title:\xa0Début")
    (tmp_path / "homework.yaml").write_bytes(
        f"\n---\n{text}".replace("\n", "\r\n").encode(encoding)
    )
    config = load_config(tmp_path / "homework.yaml")
    assert config.title.startswith("Début")
    assert config.questions == course.config.questions


def test_a_due_time_is_read_in_its_zone_and_changes_no_suite(course_copy, suite):
    change(course_copy, "homework.yaml", "limits:", LATE + "limits:")
    course = find_course(course_copy)
    assert course.config.late.due == datetime(2031, 3, 5, 4, 59, tzinfo=UTC)
    assert course.hash == suite.hash
    stated = "Due 2031-03-04 23:59 EST. Each started day after that costs 10% of the score."
    assert any(stated in block.text for block in handout(course, suite))


@pytest.mark.parametrize("due", ["2031-03-04", "03/04/2031 23:59", "2031-03-04 11:59 PM"])
def test_a_due_time_that_could_be_misread_is_refused(course_copy, due):
    change(
        course_copy, "homework.yaml", "limits:", LATE.replace("2031-03-04 23:59", due) + "limits:"
    )
    with pytest.raises(InputError, match=r"late\.due is .*like 2031-03-04 23:59"):
        find_course(course_copy)


def test_one_number_is_shared_among_a_questions_rows_by_their_weights(course_copy):
    set_only(course_copy, "stopping_threshold")
    suite = freeze(find_course(course_copy))
    assert suite.max_score == 10
    assert {row.points for row in suite.tasks[0].rows} == {1, 2, 3}


def test_a_tiny_total_still_gives_every_row_some_points(course_copy):
    set_only(course_copy, "stopping_threshold")
    change(course_copy, "homework.yaml", ": 10", ": 0.04")
    suite = freeze(find_course(course_copy))
    assert suite.max_score == 0.04
    assert [row.points > 0 for row in suite.tasks[0].rows] == [True] * 6


def test_code_added_to_the_copy_of_the_stubs_is_not_dropped_in_silence(course_copy, run):
    line = change(course_copy, "assignment/planning.py", "def policy_ev", "X = 1\ndef policy_ev")
    output = run("-m", "autograder", "publish", "--out", "dist", cwd=course_copy, status=2)
    assert f"assignment/planning.py, line {line}: students wouldn't get this" in output


def test_one_question_is_audited_alone_and_a_new_seed_is_announced(course_copy, run):
    (course_copy / SEED_FILE).unlink()
    output = run("-m", "autograder", "audit", "--question", "finite_horizon", cwd=course_copy)
    assert "Making new hidden cases" in output
    assert "backward_induction" in output
    assert "value_iteration" not in output


@pytest.mark.parametrize(
    ("before", "after", "complaint"),
    [
        ("yield Case(epsilon=1, gamma=0.2)", "yield Case(epsilon=one)", "NameError"),
        ("yield Case(epsilon=1, gamma=0.2)", "yield Case(epsilon=1 gamma=0.2)", "SyntaxError"),
        ('Question("stopping_threshold"', 'Question("stoping_threshold"', "Did you mean stopping_"),
        (
            "@question.row(weight=2)\ndef formula(rng: Rng) -> Cases:\n",
            "@question.row()\ndef formula(rng):\n    yield Case(eps=1)\n",
            "needs a docstring",
        ),
        (
            '@question.row(judges=["accepted"])',
            '@question.row(judges=["acepted"])',
            "Did you mean accepted?",
        ),
    ],
)
def test_a_fault_in_a_question_is_given_its_file_and_line(course_copy, before, after, complaint):
    set_only(course_copy, "stopping_threshold")
    line = change(course_copy, QUESTION, before, after)
    with pytest.raises(InputError) as error:
        freeze(find_course(course_copy))
    assert str(error.value).startswith(f"{QUESTION}, line {line}:")
    assert complaint in str(error.value)


@pytest.mark.parametrize(
    ("question", "before", "after", "complaint"),
    [
        ("value_iteration", "tol=1.5, max_sweeps=10", "tol=2.0", "residual is too close to tol"),
        (
            "value_iteration",
            "[[8, 1], [2, 3]]",
            "[[8, 8.00001], [2, 3]]",
            "two actions differ by only",
        ),
        (
            "policy_iteration",
            "[[1, 1], [0, 2]], [[1, 1], [1, 0]]",
            "[[1, 1], [1, 1]], [[0, 1], [1, 0]]",
            "more than one history",
        ),
    ],
)
def test_a_case_that_rounding_could_decide_is_refused(
    course_copy, question, before, after, complaint
):
    set_only(course_copy, question)
    change(course_copy, f"solutions/questions/{question}.py", before, after)
    with pytest.raises(InputError, match=complaint):
        freeze(find_course(course_copy))


def test_helpers_may_not_form_a_cycle(course_copy):
    set_only(course_copy, "stopping_threshold")
    change(
        course_copy, QUESTION, "expect, returns", 'expect, helpers=["stopping_threshold"], returns'
    )
    with pytest.raises(InputError, match="helpers form a cycle"):
        freeze(find_course(course_copy))


def test_the_audit_finds_each_kind_of_weak_rubric_and_gates_publishing(course_copy, run):
    set_only(course_copy, "stopping_threshold")
    change(course_copy, QUESTION, "    yield Case(epsilon=0.0, gamma=0.0)\n", "")
    change(course_copy, "solutions/alternatives/vectorised.py", "return np.inf", "return 1e308")
    with (course_copy / QUESTION).open("a") as file:
        body = '(rng):\n    "A title"\n    yield Case(epsilon=1, gamma=0.2)\n'
        file.write(f"@question.row(hidden=True)\ndef again{body}")
        file.write(f'@question.row(judges=["accepted"])\ndef idle{body}')
    course = find_course(course_copy)
    result = audit(course, frozen(course))
    problems = "\n".join(result.problems)
    assert "vectorised.py is right, but fails zero_discount" in problems
    assert "shortcut_before_checks passes every public test" in problems
    assert "hidden test again has only public cases" in problems
    assert "No mistake fails stopping_threshold's test idle" in "".join(result.warnings)
    output = run("-m", "autograder", "publish", "--out", "dist", cwd=course_copy, status=1)
    assert "Nothing was published" in output
    assert not (course_copy / "dist").exists()


def test_the_audit_finds_a_helper_that_is_called_but_not_declared(course_copy):
    set_only(course_copy, "policy_evaluation", "policy_iteration")
    shutil.rmtree(course_copy / "solutions/mistakes")
    shutil.rmtree(course_copy / "solutions/alternatives")
    question = "solutions/questions/policy_iteration.py"
    change(course_copy, question, 'helpers=["policy_evaluation", ', "helpers=[")
    course = find_course(course_copy)
    assert audit(course, frozen(course)).problems[0] == (
        "A fault in policy_evaluation also costs the tests of policy_iteration. "
        "Add policy_evaluation to its helpers."
    )


def test_a_mistake_with_parameters_is_audited_once_for_each_value(course_copy):
    set_only(course_copy, "stopping_threshold")
    with (course_copy / "solutions/mistakes/stopping_threshold.py").open("a") as file:
        file.write(SCALED)
    course = find_course(course_copy)
    assert audit(course, frozen(course)).problems == [
        "stopping_threshold's mistake scaled__factor=1 passes every public test. "
        "Add a case that catches it."
    ]


def test_the_audit_of_mistakes_needs_no_sandbox(course_copy, monkeypatch):
    set_only(course_copy, "stopping_threshold")
    shutil.rmtree(course_copy / "solutions/alternatives")
    (course_copy / "solutions/mistakes/stopping_threshold.py").write_text(
        "from solutions.planning import stopping_threshold as _right" + SCALED
    )
    monkeypatch.setattr("autograder.authoring.audit.confined", unconfined)
    course = find_course(course_copy)
    trials = audit(course, frozen(course)).trials
    causes = [{test.mistake for test in each.lost} for each in trials if each.kind == "mistake"]
    assert causes == [set(), {"scaled"}, {"scaled"}]


def test_the_seed_is_drawn_when_first_needed_and_then_kept(course_copy):
    (course_copy / SEED_FILE).unlink()
    assert len(seed := find_course(course_copy).seed) == 32
    assert find_course(course_copy).seed == seed


def test_a_suite_survives_its_file(suite):
    assert Suite.loads(suite.dumps().encode()).dumps() == suite.dumps()


def test_the_committed_stubs_and_notebook_are_current(course, suite):
    for name, text in starting_files(suite, handout(course, suite)).items():
        assert (course.root / "assignment" / name).read_text() == text, "Run `make stubs`."


@pytest.mark.parametrize(
    ("path", "content", "complaint"),
    [
        ("assignment/key.py", "{reference}", "key.py holds a solution of value_iteration"),
        (
            "assignment/hints.md",
            "```\n{reference}\n```",
            "hints.md holds a solution of policy_iteration",
        ),
        ("assignment/notes.txt", "{seed}", "notes.txt holds the hidden cases' seed"),
        ("assignment/notes.txt", "{hidden}", "notes.txt holds a hidden case"),
        ("assignment/draw.py", "from solutions import planning", "draw.py imports from solutions"),
        (
            "assignment/draw.py",
            "def f(a, b, c, d):\n    return a + c * (b @ d).T",
            "draw.py holds a solution of look_ahead",
        ),
    ],
)
def test_publishing_refuses_a_leak(course_copy, suite, path, content, complaint):
    course = find_course(course_copy)
    hidden = suite.tasks[0].rows[-1].cases[0].retry
    text = content.format(
        reference=course.sources[course.reference], seed=course.seed, hidden=hidden
    )
    (course_copy / path).write_text(text)
    with pytest.raises(InputError, match=complaint):
        build(course, suite)


def test_the_audit_runs_where_workers_are_not_forked(course_copy, monkeypatch):
    set_only(course_copy, "stopping_threshold")
    as_on_macos = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: as_on_macos)
    course = find_course(course_copy)
    assert audit(course, frozen(course)).problems == []
