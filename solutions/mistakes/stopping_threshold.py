"""Wrong versions of stopping_threshold. Each docstring is the student's hint."""

import math

from autograder.authoring import Fault, mistake
from solutions.planning import stopping_threshold as _right


def _with_formula(formula, epsilon, gamma):
    _right(epsilon, gamma)
    return formula(epsilon, gamma) if gamma else math.inf


def _unchecked(epsilon, gamma):
    return epsilon * (1 - gamma) / gamma if gamma else math.inf


def _with_check(legal, epsilon, gamma):
    if not legal:
        raise ValueError
    return _unchecked(epsilon, gamma)


@mistake(Fault.EQUATION)
def residual_is_error(epsilon, gamma):
    """The threshold is epsilon itself, but the error can be larger than the residual: later sweeps
    change the values too."""
    return _with_formula(lambda e, g: e, epsilon, gamma)


@mistake(Fault.EQUATION)
def inverted_bound(epsilon, gamma):
    """This is the error for a residual of epsilon. You need the reverse: the residual for an error
    of epsilon."""
    return _with_formula(lambda e, g: e * g / (1 - g), epsilon, gamma)


@mistake(Fault.SLIP)
def bound_for_earlier_values(epsilon, gamma):
    """That bound is for the values before the sweep. After the sweep, the error is at most gamma
    times that, so a larger residual is still safe."""
    return _with_formula(lambda e, g: e * (1 - g), epsilon, gamma)


@mistake(Fault.SLIP)
def bound_for_policy_loss(epsilon, gamma):
    """This is half the threshold. The factor 2 belongs to the greedy policy's loss, not to the
    error of the values."""
    return _with_formula(lambda e, g: e * (1 - g) / (2 * g), epsilon, gamma)


@mistake(Fault.EQUATION)
def misplaced_brackets(epsilon, gamma):
    """The operations are done in the wrong order. Check the brackets."""
    return _with_formula(lambda e, g: e * (1 - g / g), epsilon, gamma)


def misplaced_brackets__none(epsilon, gamma):
    return _with_formula(lambda e, g: e * 1 - g / g, epsilon, gamma)


@mistake(Fault.EQUATION)
def wrong_bound(epsilon, gamma):
    return _with_formula(lambda e, g: e * (1 - g) ** 2 / g**2, epsilon, gamma)


@mistake(Fault.SLIP)
def capped_threshold(epsilon, gamma):
    """The threshold is capped at epsilon. With a low discount, a larger residual is safe."""
    return _with_formula(lambda e, g: min(e, _right(e, g)), epsilon, gamma)


@mistake(Fault.EDGE)
def imprecise(epsilon, gamma):
    return round(_right(epsilon, gamma), 10)


@mistake(Fault.EDGE)
def small_discount_as_zero(epsilon, gamma):
    """A tiny discount is treated as 0. Only exactly 0 makes every residual safe."""
    return _right(epsilon, 0 if 0 < gamma < 1e-8 else gamma)


@mistake(Fault.EDGE)
def zero_discount_mishandled(epsilon, gamma):
    return _right(epsilon, gamma) + 0 / gamma


def zero_discount_mishandled__refused(epsilon, gamma):
    return _with_check(epsilon > 0 and 0 < gamma < 1, epsilon, gamma)


def zero_discount_mishandled__zero(epsilon, gamma):
    return _right(epsilon, gamma) if gamma or epsilon <= 0 else 0.0


@mistake(Fault.MISSING)
def no_value_error(epsilon, gamma):
    return _unchecked(epsilon, gamma)


def no_value_error__assertion(epsilon, gamma):
    assert epsilon > 0
    assert 0 <= gamma < 1
    return _unchecked(epsilon, gamma)


@mistake(Fault.EDGE)
def accepts_zero_epsilon(epsilon, gamma):
    """An epsilon of exactly 0 is accepted. It has to be above 0."""
    return _with_check(epsilon >= 0 and 0 <= gamma < 1, epsilon, gamma)


@mistake(Fault.EDGE)
def epsilon_unchecked(epsilon, gamma):
    """Epsilon isn't checked."""
    return _with_check(0 <= gamma < 1, epsilon, gamma)


@mistake(Fault.EDGE)
def gamma_unchecked(epsilon, gamma):
    """Gamma isn't checked, or the condition that checks it is never true."""
    return _with_check(epsilon > 0, epsilon, gamma)


@mistake(Fault.EDGE)
def accepts_gamma_one(epsilon, gamma):
    """A discount of exactly 1 is accepted. No bound holds there, so raise ValueError."""
    return _with_check(epsilon > 0 and 0 <= gamma <= 1, epsilon, gamma)


@mistake(Fault.EDGE)
def accepts_gamma_above_one(epsilon, gamma):
    """A discount above 1 is accepted."""
    return _with_check(epsilon > 0 and gamma >= 0 and gamma != 1, epsilon, gamma)


@mistake(Fault.EDGE)
def accepts_negative_gamma(epsilon, gamma):
    """A negative discount is accepted."""
    return _with_check(epsilon > 0 and gamma < 1, epsilon, gamma)


def accepts_negative_gamma__as_zero(epsilon, gamma):
    return _right(epsilon, max(gamma, 0))


@mistake(Fault.EDGE)
def shortcut_before_checks(epsilon, gamma):
    """The case of gamma = 0 returns before epsilon is checked. Check the arguments first."""
    return _right(epsilon, gamma) if gamma else math.inf
