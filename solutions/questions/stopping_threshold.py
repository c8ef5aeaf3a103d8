import math

from autograder.authoring import Aspects, Between, Case, Cases, Close, Question, Raises, Rng
from solutions.planning import stopping_threshold
from solutions.questions._common import any_failure


def is_legal(epsilon: float, gamma: float) -> bool:
    return epsilon > 0 and 0 <= gamma < 1


def expect(epsilon: float, gamma: float) -> Aspects:
    if not is_legal(epsilon, gamma):
        return {"refusal": Raises("ValueError")}
    return {
        "value": Close(stopping_threshold(epsilon, gamma), atol=0, rtol=1e-9),
        # Lets a test about refusals ask that legal arguments pass, whatever the formula.
        "accepted": Between(-math.inf, math.inf),
    }


question = Question("stopping_threshold", expect, returns="the threshold")


@question.row(weight=2)
def formula(rng: Rng) -> Cases:
    """The largest residual that guarantees an error of at most epsilon."""
    yield Case(epsilon=1, gamma=0.2)
    yield Case(epsilon=0.001, gamma=0.99)
    yield Case(epsilon=1e-13, gamma=0.999)
    yield Case(epsilon=250.0, gamma=1e-13)


@question.row()
def zero_discount(rng: Rng) -> Cases:
    """With a discount of 0, any residual is small enough."""
    yield Case(epsilon=0.1, gamma=0.0)
    yield Case(epsilon=2, gamma=0)


@question.row(judges=["accepted"])
def bad_epsilon(rng: Rng) -> Cases:
    """It raises ValueError unless epsilon is above 0."""
    yield Case(epsilon=-1.0, gamma=0.5)
    yield Case(epsilon=0.0, gamma=0.5)
    yield Case(epsilon=0.0, gamma=0.0)
    yield Case(epsilon=0.001, gamma=0.99)


@question.row(judges=["accepted"])
def bad_gamma(rng: Rng) -> Cases:
    """It raises ValueError unless gamma is from 0 to just under 1."""
    yield Case(epsilon=0.1, gamma=1.0)
    yield Case(epsilon=0.1, gamma=1.5)
    yield Case(epsilon=0.1, gamma=-0.5)
    yield Case(epsilon=0.001, gamma=0.99)


def legal(rng: Rng) -> Case:
    return Case(epsilon=rng.randrange(1, 10**4) / 10**5, gamma=rng.randrange(100, 990) / 1000)


@question.row(hidden=True, weight=3)
def hidden_formula(rng: Rng) -> Cases:
    """The threshold, for other arguments."""
    yield legal(rng)
    yield legal(rng)


@question.row(hidden=True, judges=["accepted"], weight=2)
def hidden_bad_arguments(rng: Rng) -> Cases:
    """ValueError, for other arguments."""
    size = rng.randrange(101, 900) / 1000
    yield Case(epsilon=-size, gamma=size)
    yield Case(epsilon=size, gamma=1.0)
    yield Case(epsilon=size, gamma=-size)
    yield legal(rng)


@question.symptom
def zero_discount_mishandled(epsilon: float, gamma: float) -> Aspects | None:
    """It fails only when gamma is 0. That is a valid discount, and one sweep is then exact."""
    return any_failure(epsilon > 0 and gamma == 0)


@question.symptom
def no_value_error(epsilon: float, gamma: float) -> Aspects | None:
    """Invalid arguments must raise ValueError: not another exception, a message or a result."""
    return any_failure(not is_legal(epsilon, gamma))


@question.symptom
def imprecise(epsilon: float, gamma: float) -> Close | None:
    """The threshold is nearly right. Don't round it, clip it or add a small number to the
    divisor."""
    if not is_legal(epsilon, gamma) or not gamma:
        return None
    exact = stopping_threshold(epsilon, gamma)
    return Close(exact, atol=1e-6, rtol=1e-4 if gamma > 1e-6 else 1)


@question.symptom
def wrong_bound(epsilon: float, gamma: float) -> Aspects | None:
    """The checks are right, and the formula is not. Bound the error by summing the residuals of
    all later sweeps, then solve for this sweep's residual."""
    return any_failure(is_legal(epsilon, gamma) and gamma > 0)
