"""Running one function, on a suite that has no course behind it."""

from contextlib import ExitStack, closing

import pytest

from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.execution.process import Spawned
from autograder.judge.execution.session import Session, load_of
from autograder.judge.scoring.function_run import FunctionRun
from autograder.judge.scoring.time_budget import TimeBudget
from autograder.judge.submission.program import Program
from autograder.judge.suite.matchers import Equal, Satisfies
from autograder.judge.suite.model import FrozenCase, Row, Suite, Task

SECONDS = 0.2


def one_test(name, *numbers, matcher=None):
    cases = [
        FrozenCase(
            f"n={n}", f"double({n})", [[n]], {"result": matcher or Equal(2 * n)}, names=["box"]
        )
        for n in numbers
    ]
    return Row(name, name, 1, False, [], False, cases)


@pytest.fixture
def calls():
    """The calls that `double`, with this body, gets for these tests."""

    def calls(body, *rows, ask_staff=None):
        task = Task("double", "double", ["box"], ["the result"], [], list(rows), {})
        suite = Suite("", "work", "", SECONDS, 400, [task], {}, {})
        program = Program.of("work.py", {"work.py": f"seen = []\ndef double(box):\n    {body}"})
        session = stack.enter_context(closing(Session(Spawned, load_of(program, suite))))
        run = FunctionRun(task, session, ask_staff, SECONDS)
        run.run(task.rows)
        return list(run.calls.values())

    with ExitStack() as stack:
        yield calls


def test_a_case_that_two_tests_share_is_called_once(calls):
    made = calls("return 2 * box[0]", one_test("a", 1, 2), one_test("b", 2, 3))
    assert [call.outcome.value for call in made] == [2, 4, 6]


def test_an_exception_has_its_classes_and_its_line(calls):
    (call,) = calls("return box[1]", one_test("a", 1))
    failure = call.outcome.failure
    assert (failure.kind, failure.line) == (Kind.EXCEPTION, 3)
    assert failure.classes[:2] == ["IndexError", "LookupError"]


def test_a_changed_argument_is_seen(calls):
    (call,) = calls("return 2 * box.pop()", one_test("a", 1))
    assert (call.first_wrong, call.outcome.changed) == (None, [0])


def test_state_from_an_earlier_call_is_told_from_a_wrong_answer(calls):
    made = calls("seen.extend(box); return 2 * seen[0]", one_test("a", 1, 2))
    assert [(call.first_wrong, call.stale) for call in made] == [(None, False), (None, True)]


def test_a_function_that_never_returns_is_called_three_times(calls):
    made = calls("while True: pass", *(one_test(str(n), n, n + 10) for n in range(5)))
    assert [call.outcome.called for call in made] == [True, True, True, False, False]
    assert [call.outcome.failure.limit for call in made[:3]] == [0.2, 0.05, 0.05]


def test_a_checking_function_gets_the_result_and_the_arguments(calls):
    def ask_staff(target, arguments):
        return Outcome(f"{target} got {arguments}")

    (call,) = calls("return 7", one_test("a", 1, matcher=Satisfies("m:f")), ask_staff=ask_staff)
    assert call.complaint("result") == "m:f got [7, [1]]"


def test_a_function_that_has_returned_keeps_its_time_after_one_timeout():
    budget, timeout = TimeBudget(2), Outcome(failure=Failure(Kind.TIMEOUT), seconds=2)
    budget.record(Outcome(1))
    budget.record(timeout)
    assert budget.limit(2) == 2
    budget.record(timeout)
    assert (budget.limit(2), budget.refusal()) == (0.5, None)
    budget.record(Outcome(1, seconds=1000))
    assert not budget.refusal().called
