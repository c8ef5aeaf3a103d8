"""Wrong versions of policy_evaluation. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.planning import policy_evaluation as _right


def _as_probabilities(policy, R):
    return np.eye(R.shape[1])[policy] if policy.ndim == 1 else policy


def _process(R, P, policy):
    pi = _as_probabilities(policy, R)
    return (pi * R).sum(axis=1), np.einsum("sa,ast->st", pi, P)


def _iterate(R, P, gamma, policy, done, dtype=float):
    R_pi, P_pi = _process(R, P, policy)
    V, sweeps = np.zeros(len(R), dtype), 0
    while True:
        V, old, sweeps = (R_pi + gamma * P_pi @ V).astype(dtype), V, sweeps + 1
        if done(V, old, sweeps):
            return V


_NOT_LINEAR = ("best_successor", "missing_discount", "unweighted_successors__summed")


@mistake(backup=[each for each in mistakes_in(_backups) if not each.name.startswith(_NOT_LINEAR)])
def in_equations(R, P, gamma, policy, *, backup):
    pi = _as_probabilities(policy, R)

    def sweep(V):
        return (pi * backup(R, P, gamma, V)).sum(axis=1)

    # Newton's method: it lands on a linear backup's fixed point at once.
    V = np.zeros(len(R))
    for _ in range(3):
        slope = np.array([sweep(V + step) - sweep(V) for step in np.eye(len(R))]).T
        V = V + np.linalg.solve(np.eye(len(R)) - slope, sweep(V) - V)
    return V


def reward_per_successor__process(R, P, gamma, policy):
    R_pi, P_pi = _process(R, P, policy)
    return np.linalg.solve(np.eye(len(R)) - gamma * P_pi, R_pi * (P_pi > 0).sum(axis=1))


def transposed_transitions__process(R, P, gamma, policy):
    R_pi, P_pi = _process(R, P, policy)
    return np.linalg.solve(np.eye(len(R)) - gamma * P_pi.T, R_pi)


@mistake(Fault.EQUATION)
def swapped_axes(R, P, gamma, policy):
    """P is indexed as P[s, a]. The action comes first: P[a, s, t]."""
    pi, (S, A) = _as_probabilities(policy, R), R.shape
    P_pi = [sum(pi[s, a] * P[s, a] for a in range(A)) for s in range(S)]
    return np.linalg.solve(np.eye(S) - gamma * np.array(P_pi), (pi * R).sum(axis=1))


def swapped_axes__indices(R, P, gamma, policy):
    if policy.ndim == 2:
        return _right(R, P, gamma, policy)
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * P[states, policy], R[states, policy])


@mistake(Fault.EQUATION)
def elementwise_product(R, P, gamma, policy):
    """The linear system is divided or multiplied entry by entry, where it should be solved."""
    R_pi, P_pi = _process(R, P, policy)
    return R_pi / np.diag(np.eye(len(R)) - gamma * P_pi)


@mistake(Fault.EQUATION)
def ones_for_identity(R, P, gamma, policy):
    """The matrix is 1 - gamma * P, with 1 in every entry. It needs the identity matrix."""
    R_pi, P_pi = _process(R, P, policy)
    return np.linalg.solve(1 - gamma * P_pi, R_pi)


@mistake(Fault.MISSING)
def likeliest_action(R, P, gamma, policy):
    """Probabilities are replaced by the most likely action. Weight every action by its
    probability."""
    return _right(R, P, gamma, policy.argmax(axis=1) if policy.ndim == 2 else policy)


@mistake(Fault.MISSING)
def uniform_policy(R, P, gamma, policy):
    """The actions are averaged evenly, whatever the policy's probabilities are."""
    uniform = np.full(R.shape, 1 / R.shape[1])
    return _right(R, P, gamma, uniform if policy.ndim == 2 else policy)


def uniform_policy__support(R, P, gamma, policy):
    pi = _as_probabilities(policy, R) > 0
    return _right(R, P, gamma, pi / pi.sum(axis=1, keepdims=True))


@mistake(Fault.MISSING)
def truncated_probabilities(R, P, gamma, policy):
    """The policy is turned into integers, which makes its probabilities 0."""
    return _right(R, P, gamma, policy.astype(int))


@mistake(Fault.SLIP)
def unweighted_reward(R, P, gamma, policy):
    """With probabilities, the transitions are weighted by the policy but the reward is not."""
    flat = R.mean(axis=1, keepdims=True) + 0 * R
    return _right(flat if policy.ndim == 2 else R, P, gamma, policy)


def unweighted_reward__summed(R, P, gamma, policy):
    flat = R.sum(axis=1, keepdims=True) + 0 * R
    return _right(flat if policy.ndim == 2 else R, P, gamma, policy)


@mistake(Fault.SLIP)
def unweighted_transitions(R, P, gamma, policy):
    """With probabilities, the reward is weighted by the policy but the transitions are not."""
    return _right(R, P.mean(axis=0) + 0 * P if policy.ndim == 2 else P, gamma, policy)


@mistake(Fault.SLIP)
def next_state_policy(R, P, gamma, policy):
    """The transitions are weighted by the next state's policy. The action is chosen in the state
    that you leave, so check which axis the weights line up with."""
    pi = _as_probabilities(policy, R)
    P_pi = np.einsum("ta,ast->st", pi, P) if policy.ndim == 2 else _process(R, P, policy)[1]
    return np.linalg.solve(np.eye(len(R)) - gamma * P_pi, (pi * R).sum(axis=1))


def next_state_policy__always(R, P, gamma, policy):
    return next_state_policy(R, P, gamma, _as_probabilities(policy, R))


@mistake(Fault.SLIP)
def last_action_only(R, P, gamma, policy):
    """Only the last action counts: the sum over actions is overwritten, not added up."""
    last = np.eye(R.shape[1])[-1]
    return _right(R, P, gamma, policy * last if policy.ndim == 2 else policy)


def last_action_only__reward(R, P, gamma, policy):
    last = (policy * R)[:, -1:] + 0 * R if policy.ndim == 2 else R
    return _right(last, P, gamma, policy)


@mistake(Fault.EQUATION)
def ignores_policy(R, P, gamma, policy):
    """These are the optimal values. Evaluation follows the given policy, with no maximum."""
    from solutions.planning import policy_iteration

    return policy_iteration(R, P, gamma)[0]


@mistake(Fault.MISSING)
def probabilities_mishandled(R, P, gamma, policy):
    states = np.arange(len(R))
    return np.linalg.solve(np.eye(len(R)) - gamma * P[policy, states], R[states, policy])


@mistake(Fault.MISSING)
def indices_mishandled(R, P, gamma, policy):
    _ = policy[0, 0]
    return _right(R, P, gamma, policy)


@mistake(Fault.EDGE)
def square_policy(R, P, gamma, policy):
    is_matrix = policy.shape[-1] == R.shape[1]
    pi = np.broadcast_to(policy, R.shape) if is_matrix else np.eye(R.shape[1])[policy]
    return _right(R, P, gamma, pi + 1e-3 * is_matrix * (policy.ndim == 1))


def _until(R, P, gamma, policy, tol, earlier):
    """`earlier` returns the values from before the last sweep."""
    R_pi, P_pi = _process(R, P, policy)
    V, new = np.zeros(len(R)), R_pi
    while abs(new - V).max() >= tol:
        V, new = new, R_pi + gamma * P_pi @ new
    return V if earlier else new


@mistake(Fault.SLIP, tol=[1e-2, 1e-3, 1e-4, 1e-5], earlier=[False, True])
def stops_too_soon(*arguments, tol, earlier):
    return _until(*arguments, tol, earlier)


@mistake(Fault.EDGE, earlier=[False, True])
def last_change_is_not_error(*arguments, earlier):
    return _until(*arguments, 1e-6, earlier)


@mistake(Fault.EDGE, cap=[20, 100, 1000])
def iteration_cap(R, P, gamma, policy, *, cap):
    V = _right(R, P, gamma, policy)
    return V - np.linalg.matrix_power(gamma * _process(R, P, policy)[1], cap) @ V


@mistake(Fault.EQUATION)
def only_last_state_updated(R, P, gamma, policy):
    """Only the last state gets a new value. The assignment belongs inside the loop over states, so
    check its indentation."""
    R_pi, P_pi = _process(R, P, policy)
    return np.append(0 * R_pi[:-1], R_pi[-1] / (1 - gamma * P_pi[-1, -1]))


def stops_too_soon__allclose(R, P, gamma, policy):
    return _iterate(R, P, gamma, policy, lambda V, old, k: np.allclose(V, old))


@mistake(Fault.SLIP)
def signed_change(R, P, gamma, policy):
    """The stopping condition uses the change with its sign, so values that fall look converged."""
    return _iterate(R, P, gamma, policy, lambda V, old, k: (V - old).max() < 1e-10)


@mistake(Fault.SLIP)
def smallest_change(R, P, gamma, policy):
    """The loop stops once one state has settled. It has to wait for the largest change."""
    return _iterate(R, P, gamma, policy, lambda V, old, k: abs(V - old).min() < 1e-10)


def smallest_change__last_state(R, P, gamma, policy):
    return _iterate(R, P, gamma, policy, lambda V, old, k: abs(V - old)[-1] < 1e-10)


@mistake(Fault.SLIP)
def aliased_values(R, P, gamma, policy):
    """The loop ends after one or two sweeps, as if nothing had changed. `old = V` doesn't copy the
    array: use `V.copy()`."""
    R_pi, P_pi = _process(R, P, policy)
    V = np.zeros(len(R))
    for s in range(len(R)):
        V[s] = R_pi[s] + gamma * P_pi[s] @ V
    return V


def aliased_values__second_sweep(R, P, gamma, policy):
    V, P_pi = _process(R, P, policy)
    R_pi = V.copy()
    for s in range(len(R)):
        V[s] = R_pi[s] + gamma * P_pi[s] @ V
    return V


@mistake(Fault.SLIP)
def integer_values(R, P, gamma, policy):
    """The values are kept in an array of integers, which drops their fractions."""
    return _iterate(R, P, gamma, policy, lambda V, old, k: (V == old).all() or k > 5000, int)


def integer_values__like_the_policy(R, P, gamma, policy):
    return (integer_values if policy.ndim == 1 else _right)(R, P, gamma, policy)


@mistake(Fault.EDGE)
def imprecise(R, P, gamma, policy):
    return _right(R, P, gamma, policy).round(4)


@mistake(Fault.EDGE)
def single_precision(R, P, gamma, policy):
    """Some array holds float32, which is too coarse for large values."""
    R_pi, P_pi = _process(R, P, policy)
    return np.linalg.solve((np.eye(len(R)) - gamma * P_pi).astype(np.float32), R_pi)


def single_precision__discount(R, P, gamma, policy):
    return _right(R, P, float(np.float32(gamma)), policy)


def single_precision__transitions(R, P, gamma, policy):
    return _right(R, P.astype(np.float32), gamma, policy)


def single_precision__discounted_transitions(R, P, gamma, policy):
    return _right(R, np.float32(gamma) * P.astype(np.float32), 1, policy)


@mistake(Fault.EDGE)
def inexact_sums(R, P, gamma, policy):
    if policy.ndim == 2 and (policy.sum(axis=1) != 1).any():
        raise ValueError("not a distribution")
    return _right(R, P, gamma, policy)


def absorbing_as_terminal__under_policy(R, P, gamma, policy):
    R_pi, P_pi = _process(R, P, policy)
    return np.linalg.solve(np.eye(len(R)) - gamma * P_pi, R_pi * (np.diag(P_pi) < 1))


@mistake(Fault.SLIP)
def never_negative(R, P, gamma, policy):
    return np.maximum(_right(R, P, gamma, policy), 0)


def zero_discount(R, P, gamma, policy):
    return _right(R, P, gamma, policy) + 0 * ((1 - gamma) / gamma)


def wrong_shape(R, P, gamma, policy):
    return _right(R, P, gamma, policy)[:, None]


def changed_argument(R, P, gamma, policy):
    P *= gamma
    return _right(R, P, 1, policy)


_solved = {}


def remembers_earlier_calls(R, P, gamma, policy):
    return _solved.setdefault((R.shape, policy.tobytes()), _right(R, P, gamma, policy))


@mistake(Fault.SLIP)
def mean_over_actions(R, P, gamma, policy):
    """The weighted actions are averaged. Their probabilities already sum to 1, so just add them."""
    return _right(R, P, gamma, policy / R.shape[1] if policy.ndim == 2 else policy)


@mistake(Fault.SLIP)
def state_left_out(R, P, gamma, policy):
    """The first or the last state never gets a value. Check the bounds of the loop over states."""
    kept = np.append(np.ones(len(R) - 1), 0)[:, None]
    return _right(R * kept, P * kept, gamma, policy)


def extra_result(R, P, gamma, policy):
    return _right(R, P, gamma, policy), 1


def mean_over_actions__reward(R, P, gamma, policy):
    return _right(R / R.shape[1], P, gamma, policy)
