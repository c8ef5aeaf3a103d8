import numpy as np

from autograder.authoring import (
    AnyOf,
    Aspects,
    Between,
    Case,
    Cases,
    Close,
    Equal,
    Fault,
    Fragile,
    Not,
    Question,
    Raises,
    Rng,
    mistake,
)
from solutions.planning import certified_states, error_bound, greedy_loss_bound, sweep_bound
from solutions.questions._bank import (
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import (
    VARIED,
    any_failure,
    near,
)

Array = np.ndarray


def size(rng: Rng) -> float:
    return rng.randrange(1, 10**4) / 10**4


def high_discount(rng: Rng) -> float:
    return rng.randrange(600, 990) / 1000


def expect_sweeps(r_max: float, gamma: float, epsilon: float) -> Equal:
    counts = {sweep_bound(r_max, gamma, epsilon * nudge) for nudge in (1 - 1e-6, 1 + 1e-6)}
    if len(counts) > 1:
        raise Fragile("the guaranteed error lands on epsilon")
    return Equal(counts.pop())


sweeps = Question(
    "sweep_bound", expect_sweeps, returns="the bound", helpers=["error_bound", "stopping_threshold"]
)


@sweeps.row()
def lecture_bounds(rng: Rng) -> Cases:
    """The long chain's bounds are 88, 1146 and 1833 sweeps."""
    yield Case(r_max=1.0, gamma=0.9, epsilon=1e-3)
    yield Case(r_max=1.0, gamma=0.99, epsilon=1e-3)
    yield Case(r_max=1.0, gamma=0.99, epsilon=1e-6)


@sweeps.row(weight=0.5)
def other_rewards(rng: Rng) -> Cases:
    """The sweep bound, for other rewards."""
    yield Case(r_max=8.0, gamma=0.5, epsilon=0.9)
    yield Case(r_max=100.0, gamma=0.8, epsilon=0.01)
    yield Case(r_max=0.25, gamma=0.7, epsilon=0.01)
    yield Case(r_max=100.0, gamma=0.999, epsilon=1e-12)
    yield Case(r_max=3.0, gamma=0.999, epsilon=1e-6)


@sweeps.row(weight=0.5)
def little_to_do(rng: Rng) -> Cases:
    """The sweep bound when zeros are close enough already, or the discount is 0."""
    yield Case(r_max=1.0, gamma=0.5, epsilon=10.0)
    yield Case(r_max=1.0, gamma=0.9, epsilon=2.0)
    yield Case(r_max=0.0, gamma=0.5, epsilon=0.1)
    yield Case(r_max=1.0, gamma=0.0, epsilon=0.1)
    yield Case(r_max=1.0, gamma=0.0, epsilon=2.0)


@sweeps.row(hidden=True, weight=2)
def hidden_sweep_bounds(rng: Rng) -> Cases:
    """The sweep bound, for other arguments."""
    for _ in range(VARIED):
        yield Case(r_max=float(rng.randrange(2, 101)), gamma=high_discount(rng), epsilon=size(rng))


@sweeps.symptom
@mistake(Fault.EDGE)
def logarithm_of_zero(r_max: float, gamma: float, epsilon: float) -> Aspects | None:
    """It fails only when gamma or r_max is 0. Both are allowed, and 0 has no logarithm: work out
    those cases by hand."""
    return any_failure(gamma * r_max == 0)


@sweeps.symptom
@mistake(Fault.EDGE)
def no_sweeps_needed(r_max: float, gamma: float, epsilon: float) -> Aspects | None:
    """It fails only where the answer is 0 or 1. Work out by hand when the starting zeros are close
    enough already, and what one sweep does when gamma is 0."""
    return wrong_result(sweep_bound(r_max, gamma, epsilon) <= 1)


def expect_error(residual: float, gamma: float) -> Close:
    return Close(error_bound(residual, gamma), atol=0, rtol=1e-9)


errors = Question("error_bound", expect_error, returns="the bound")


@errors.row()
def error_from_residual(rng: Rng) -> Cases:
    """The largest error that a residual allows."""
    yield Case(residual=1.0, gamma=0.9)
    yield Case(residual=0.01, gamma=0.99)
    yield Case(residual=8.0, gamma=0.2)
    yield Case(residual=1.2345e-12, gamma=0.999)


@errors.row(weight=0.25)
def error_edge_cases(rng: Rng) -> Cases:
    """The error bound when the residual or the discount is 0."""
    yield Case(residual=0.7, gamma=0.3)  # So that a constant 0 earns nothing.
    yield Case(residual=3.0, gamma=0.0)
    yield Case(residual=0.0, gamma=0.5)


@errors.row(hidden=True)
def hidden_error_bounds(rng: Rng) -> Cases:
    """The error bound, for other arguments."""
    for _ in range(6):
        yield Case(residual=size(rng), gamma=high_discount(rng))


def expect_loss(error: float, gamma: float) -> Close:
    return Close(greedy_loss_bound(error, gamma), atol=0, rtol=1e-9)


losses = Question("greedy_loss_bound", expect_loss, returns="the bound", helpers=["error_bound"])


@losses.row()
def loss_from_error(rng: Rng) -> Cases:
    """The most that a greedy policy can lose."""
    yield Case(error=1.0, gamma=0.9)
    yield Case(error=0.01, gamma=0.99)
    yield Case(error=8.0, gamma=0.2)
    yield Case(error=1.2345e-12, gamma=0.999)


@losses.row(weight=0.25)
def loss_edge_cases(rng: Rng) -> Cases:
    """The loss bound when the error or the discount is 0."""
    yield Case(error=0.7, gamma=0.3)  # So that a constant 0 earns nothing.
    yield Case(error=3.0, gamma=0.0)
    yield Case(error=0.0, gamma=0.5)


@losses.row(hidden=True)
def hidden_loss_bounds(rng: Rng) -> Cases:
    """The loss bound, for other arguments."""
    for _ in range(6):
        yield Case(error=size(rng), gamma=high_discount(rng))


@mistake(Fault.EDGE)
def zero_argument(size: float, gamma: float) -> Aspects | None:
    """It fails only when an argument is 0. That is allowed, so don't refuse it or divide by it."""
    return None if size * gamma else {"result": Not(near(0))}


def zero_argument__raises(size: float, gamma: float) -> Aspects | None:
    return None if size * gamma else {"result": Raises("Exception")}


@mistake(Fault.EQUATION)
def discount_ignored(size: float, gamma: float) -> Aspects:
    """The bound doesn't depend on gamma. It should allow for every later step, and gamma says how
    much those count."""
    return {"result": AnyOf([Close(times * size, 0, 1e-9) for times in (0.5, 1, 2, 4)])}


for signs in zero_argument, zero_argument__raises, discount_ignored:
    errors.symptom(signs)
    losses.symptom(signs)


def expect_certified(Q: Array, error: float) -> Equal:
    lower, higher = (certified_states(Q, error * nudge).tolist() for nudge in (0.99, 1.01))
    if lower != higher:
        raise Fragile("a state is on the boundary")
    return Equal(lower)


certificates = Question("certified_states", expect_certified, returns="the answer")


def with_gaps(rng: Rng, actions: int = 3) -> Case:
    """Ten states, with action gaps of up to five errors, on both sides of the boundary."""
    error, Q = rng.randrange(1, 9), []
    for gap in rng.sample([0, 2, 3, 6, 7, 9, 10, 11, 15, 20], 10):
        best = rng.randrange(-50, 50)
        second = best - gap * error / 4
        row = [best, second, *(second - rng.randrange(40) for _ in range(actions - 2))]
        Q.append(rng.sample(row, actions))
    return Case(Q=np.array(Q), error=float(error))


@certificates.row()
def action_gaps(rng: Rng) -> Cases:
    """A state is certified when no error could put another action first."""
    yield Case(Q=np.array([[5.0, 2.0], [1.0, 2.5], [3.0, 3.5]]), error=1.0)
    yield Case(Q=np.array([[0.0, 9.0, 8.0], [1.0, 0.0, 9.0]]), error=1.0)
    yield Case(Q=np.array([[-5.0, -1.0], [-1.0, -1.25]]), error=0.25)
    yield Case(Q=np.array([[1000.0, 1000.001], [0.0, 3e-9], [0.0, 1e-9]]), error=1e-9)
    yield with_gaps(rng, 4)
    yield with_gaps(rng, 3)


@certificates.row(weight=0.5)
def ties_and_single_actions(rng: Rng) -> Cases:
    """Certified states, with ties and with only one action."""
    yield Case(Q=np.array([[7.0, 7.0, 0.0], [7.0, 0.0, 0.0]]), error=0.5)
    yield Case(Q=np.array([[3.0], [-1.0]]), error=10.0)
    yield Case(Q=np.array([[0.0], [2.0], [-50.0]]), error=0.5)


@certificates.row(hidden=True, weight=1.5)
def hidden_action_gaps(rng: Rng) -> Cases:
    """Certified states, for other Q-values."""
    for actions in (2, 3, 4, 5) * 2:
        yield with_gaps(rng, actions)


add_side_effect_rows(certificates, with_gaps)


@certificates.symptom
@mistake(Fault.EDGE)
def single_action(Q: Array, error: float) -> Aspects | None:
    """It fails only when there is one action. That action is then always optimal."""
    return any_failure(Q.shape[1] == 1)


@certificates.symptom
@mistake(Fault.SLIP)
def too_bold(Q: Array, error: float) -> Aspects:
    """It certifies states where errors could put another action first. Any entry may be off, each
    in either direction."""
    return {"result": Between(certified_states(Q, error), 1)}


@certificates.symptom
@mistake(Fault.SLIP)
def too_cautious(Q: Array, error: float) -> Aspects:
    """It refuses some states where no errors could put another action first. Compare the best
    entry with the second best, and ask for no more of a gap than the errors can close."""
    return {"result": Between(0, certified_states(Q, error))}
