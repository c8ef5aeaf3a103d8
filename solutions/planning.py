"""Planning in a finite Markov decision process with S states and A actions.

    R       floats, shape (S, A). R[s, a] is the expected reward of action a in state s.
    P       floats, shape (A, S, S). P[a, s, t] is the probability of t after a in s.
    gamma   the discount, from 0 to 0.999 (1 only where a function says so).

Rewards have either sign. A terminal state loops to itself with reward 0.
No function changes its arguments or depends on an earlier call.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from environments import World, state_order


def policy_evaluation(R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray) -> np.ndarray:
    """Return V, shape (S,): the expected discounted return of `policy` from each state.

    `policy` is either integer action indices, shape (S,), or probabilities, shape (S, A).

    V must be within 1e-6 of the true value in every state. A linear solve and iteration are
    equally right, but a last change of 1e-6 is not an error of 1e-6.
    """
    S, A = R.shape
    pi = np.asarray(policy)
    if pi.ndim == 1:
        pi = np.eye(A)[pi.astype(int)]
    R_pi = np.einsum("sa,sa->s", pi, R)
    P_pi = np.einsum("sa,ast->st", pi, P)
    return np.linalg.solve(np.eye(S) - gamma * P_pi, R_pi)


def stopping_threshold(epsilon: float, gamma: float) -> float:
    """Return the largest residual that guarantees values within `epsilon` of the optimum.

    A sweep's residual is the largest absolute change of any state's value, and the guarantee is
    for the values after that sweep. Return infinity if gamma == 0, where any residual is safe.

    Raise ValueError unless epsilon > 0 and 0 <= gamma < 1.
    """
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError(f"need epsilon > 0 and 0 <= gamma < 1, got {epsilon} and {gamma}")
    return epsilon * (1 - gamma) / gamma if gamma > 0 else float("inf")


def value_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, tol: float = 1e-9, max_sweeps: int | None = None
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Return (V, policy, residuals) after sweeps of the Bellman optimality backup.

    Start from zeros. Each sweep reads only the previous sweep's values. Stop after the first sweep
    whose residual is at most `tol`, or after `max_sweeps` sweeps (1 or more; None for no limit),
    whichever comes first. gamma may be 1, on episodic worlds only.

    V          the last sweep's values, shape (S,).
    policy     action indices, shape (S,), greedy for V or for the values one sweep before.
               Where actions tie, any best action will do.
    residuals  one entry a sweep: the largest absolute change of any state's value.
    """
    V = np.zeros(len(R))
    residuals: list[float] = []
    while True:
        V, previous = _q_values(R, P, gamma, V).max(axis=1), V
        residuals.append(float(np.abs(V - previous).max()))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, _q_values(R, P, gamma, V).argmax(axis=1), residuals


def policy_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return (V, policy, history), alternating evaluation with greedy improvement of every state.

    Start from `policy`: action indices, shape (S,), or action 0 everywhere if it is None.
    Where actions tie exactly, any best action will do, but the function must still stop.

    V        the returned policy's value, shape (S,), within 1e-6 in every state.
    policy   the last policy evaluated, which is optimal: action indices, shape (S,).
    history  the policies evaluated, first to last. The last may be listed once or twice.
    """
    states = np.arange(len(R))
    pi = np.zeros_like(states) if policy is None else np.array(policy, dtype=int)
    history = []
    while True:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        Q = _q_values(R, P, gamma, V)
        # Rounding can flip tied actions for ever, so change an action only for a real gain.
        improves = Q.max(axis=1) > Q[states, pi] + 1e-12 * np.abs(V).max()
        if not improves.any():
            return V, pi, history
        pi = np.where(improves, Q.argmax(axis=1), pi)


def distribution_after(T: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
    """Return the distribution of a Markov chain's state after `steps` steps (0 or more).

    T[s, t] is the probability of moving from s to t, shape (S, S). `start` is the distribution
    at step 0, shape (S,). The result has shape (S,), and each entry must be within 1e-6.
    """
    distribution: np.ndarray = start @ np.linalg.matrix_power(T, steps)
    return distribution


def stationary_distribution(T: np.ndarray) -> np.ndarray:
    """Return the distribution that one step of the chain leaves as it is.

    T[s, t] is the probability of moving from s to t, shape (S, S). Graded chains have exactly one
    such distribution, but they may cycle, have states that they never return to, or make some
    moves only once in 1000 steps.

    Any method will do. Return real numbers (not a complex array), shape (S,), each within 1e-6.
    """
    S = len(T)
    equations = np.vstack([np.transpose(T) - np.eye(S), np.ones(S)])
    mu: np.ndarray = np.linalg.lstsq(equations, np.append(np.zeros(S), 1), rcond=None)[0]
    return mu


def forgets_start(T: np.ndarray) -> bool:
    """Return True if the chain's distribution tends to the same limit from every start.

    Otherwise return False. T[s, t] is the probability of moving from s to t, shape (S, S).

    Any method will do. A graded chain that forgets is within 1e-9 of its limit after 1000 steps.
    """
    # It forgets just when some state can be reached from every state in exactly S**2 steps.
    reaches = np.linalg.matrix_power(T > 0, len(T) ** 2)
    return bool(reaches.all(axis=0).any())


def induced_process(
    R: np.ndarray, P: np.ndarray, policy: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return (R_pi, P_pi): the reward process that the MDP becomes when `policy` acts in it.

    `policy` is either integer action indices, shape (S,), or float probabilities, shape (S, A).

    R_pi  shape (S,): the expected reward in each state, within 1e-6.
    P_pi  shape (S, S): P_pi[s, t] is the probability of moving from s to t, within 1e-6.
    """
    pi = np.asarray(policy)
    if pi.ndim == 1:
        pi = np.eye(len(P))[pi.astype(int)]
    return np.einsum("sa,sa->s", pi, R), np.einsum("sa,ast->st", pi, P)


def solve_process(R_pi: np.ndarray, P_pi: np.ndarray, gamma: float) -> np.ndarray:
    """Return V, shape (S,): a reward process's expected discounted return from each state.

    State s pays R_pi[s], and then moves to t with probability P_pi[s, t].

    One linear solve is enough, but only the result is graded: V must be within 1e-6.
    """
    return np.linalg.solve(np.eye(len(R_pi)) - gamma * np.asarray(P_pi), R_pi)


def iterate_process(
    R_pi: np.ndarray, P_pi: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, int]:
    """Return (V, sweeps) after sweeps of a reward process's Bellman backup.

    State s pays R_pi[s], and then moves to t with probability P_pi[s, t].

    Start from zeros. Each sweep reads only the previous sweep's values. Stop after the first sweep
    that changes no value by more than `tol`, up or down.

    V       that sweep's values, shape (S,), within 1e-6.
    sweeps  how many sweeps were made, that one included.
    """
    V, sweeps = np.zeros(len(R_pi)), 0
    while True:
        V, previous, sweeps = R_pi + gamma * (P_pi @ V), V, sweeps + 1
        if np.abs(V - previous).max() <= tol:
            return V, sweeps


def discounted_return(rewards: np.ndarray, gamma: float) -> float:
    """Return the discounted return of one episode, within 1e-6.

    `rewards` is a one-dimensional array, earliest first, and may be empty. gamma may be 1.
    """
    return float(sum(gamma**k * reward for k, reward in enumerate(rewards)))


def rollouts(
    R: np.ndarray,
    P: np.ndarray,
    policy: np.ndarray,
    start: int,
    steps: int,
    episodes: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (states, actions, rewards) of independent episodes, each of shape (episodes, steps).

    Every episode begins in the state `start`, and lasts `steps` steps even if it meets a terminal
    state. Both counts are 1 or more. `policy` is probabilities, shape (S, A). At step k of episode
    e, the agent is in states[e, k], takes actions[e, k], and is paid that pair's entry of R.
    Return the three as a tuple or a list, not stacked in one array.

    Draw in any way: `seed` is only there to help you debug. Frequencies are judged by
    Hoeffding's inequality, so that a right solution fails less than once in a billion.
    """
    rng = np.random.default_rng(seed)
    states, actions = np.zeros((2, episodes, steps), dtype=int)
    for e in range(episodes):
        s = start
        for k in range(steps):
            a = rng.multinomial(1, policy[s]).argmax()
            states[e, k], actions[e, k] = s, a
            s = int(rng.multinomial(1, P[a, s]).argmax())
    return states, actions, R[states, actions]


def sampled_value(
    R: np.ndarray,
    P: np.ndarray,
    gamma: float,
    policy: np.ndarray,
    start: int,
    steps: int,
    episodes: int,
    seed: int,
) -> float:
    """Return the mean discounted return of exactly `episodes` sampled, independent episodes.

    Every episode begins in the state `start` and collects `steps` rewards. Both counts are 1 or
    more. `policy` is probabilities, shape (S, A). gamma may be 1.

    Draw in any way: `seed` is only there to help you debug. The mean is judged by
    Hoeffding's inequality, so that a right solution fails less than once in a billion. Where
    nothing is left to chance, it must be within 1e-6. One episode must give a possible return.
    """
    _, _, rewards = rollouts(R, P, policy, start, steps, episodes, seed)
    # The mean of the returns is the return of the mean rewards.
    return discounted_return(np.mean(rewards, axis=0), gamma)


def q_values(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    """Return Q, shape (S, A), within 1e-6: one step of look-ahead on the values V, shape (S,).

    Q[s, a] is the expected discounted return of action a in state s, if each state t that it may
    lead to is worth V[t].
    """
    return _q_values(R, P, gamma, np.asarray(V))


def advantages(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    """Return the advantages, shape (S, A), within 1e-6. V is some policy's value, shape (S,).

    Entry [s, a] is what you gain over that policy by taking action a once in state s, and
    following the policy afterwards. A loss is negative.
    """
    gains: np.ndarray = q_values(R, P, gamma, V) - np.reshape(V, (-1, 1))
    return gains


def greedy_improvement(
    R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray
) -> np.ndarray:
    """Return the policy that is greedy, in every state, for the value of `policy`.

    Both are action indices, shape (S,). Make one improvement only. Where actions tie, any best
    action will do. In graded worlds every other action falls 0.001 or more short, and far enough
    that `np.isclose` tells it from the best.
    """
    V = policy_evaluation(R, P, gamma, policy)
    greedy: np.ndarray = q_values(R, P, gamma, V).argmax(axis=1)
    return greedy


def count_policies(states: int, actions: int) -> int:
    """Return how many deterministic policies there are, if every state offers every action.

    Both counts are 1 or more. The result must be exact, even when it has dozens of digits.
    """
    return int(actions**states)


def backward_induction(
    R: np.ndarray, P: np.ndarray, gamma: float, horizon: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (V, policies) for every number of steps left, up to `horizon` (1 or more).

    Nothing is paid once the steps have run out. gamma may be 1, on any world.

    V         shape (horizon + 1, S), within 1e-6. V[k, s] is the best expected discounted return
              from state s with k steps left.
    policies  action indices, shape (horizon, S). policies[k - 1, s] is a best action in state s
              with k steps left. Where actions tie, any best action will do.
    """
    V = np.zeros((horizon + 1, len(R)))
    policies = np.zeros((horizon, len(R)), dtype=int)
    for k in range(1, horizon + 1):
        Q = _q_values(R, P, gamma, V[k - 1])
        V[k], policies[k - 1] = Q.max(axis=1), Q.argmax(axis=1)
    return V, policies


def sweep_bound(r_max: float, gamma: float, epsilon: float) -> int:
    """Return the fewest sweeps of value iteration that guarantee an error of at most `epsilon`.

    Sweeps start from zeros, and the guarantee must hold in every state of every world whose
    rewards are from -r_max to r_max. The answer is a whole number, and may be 0.

    Arguments are valid: r_max >= 0, 0 <= gamma < 1 and epsilon > 0. In no graded case does the
    guaranteed error land on epsilon itself.
    """
    first_error = r_max / (1 - gamma)
    if first_error <= epsilon:
        return 0
    return int(np.ceil(np.log(epsilon / first_error) / np.log(gamma))) if gamma else 1


def error_bound(residual: float, gamma: float) -> float:
    """Return the largest error that values can have after a sweep with this residual.

    The residual is the sweep's largest absolute change, and the error is the largest distance
    from the optimal values. residual >= 0 and 0 <= gamma < 1. Be within a relative 1e-9.
    """
    return gamma * residual / (1 - gamma)


def greedy_loss_bound(error: float, gamma: float) -> float:
    """Return the most that a policy can lose, if it is greedy for values with this error.

    Each value is within `error` of the optimal one. The loss is how far the policy's true value
    falls below the optimal one. error >= 0 and 0 <= gamma < 1. Be within a relative 1e-9.
    """
    return 2 * gamma * error / (1 - gamma)


def certified_states(Q: np.ndarray, error: float) -> np.ndarray:
    """Return booleans, shape (S,): whether each state's greedy action is sure to be optimal.

    Q has shape (S, A), with A >= 1. All you know is that each entry is within `error` (above 0)
    of the optimal Q-value, in either direction. No graded state sits on the boundary.
    """
    rivals = Q >= Q.max(axis=1, keepdims=True) - 2 * error
    certified: np.ndarray = rivals.sum(axis=1) == 1
    return certified


def in_place_value_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, tol: float, max_sweeps: int
) -> tuple[np.ndarray, list[float]]:
    """Return (V, residuals) after in-place sweeps of the Bellman optimality backup.

    Start from zeros. A sweep backs up states 0, 1, 2, ... in turn, and each backup reads the
    newest values. Stop after the first sweep whose residual is at most `tol`, or after
    `max_sweeps` sweeps (1 or more), whichever comes first.

    V          the last sweep's values, shape (S,), within 1e-6.
    residuals  one entry a sweep: the largest absolute change of any state's value, within 1e-6.
    """
    V = np.zeros(len(R))
    residuals: list[float] = []
    while True:
        previous = V.copy()
        for s in range(len(R)):
            V[s] = (R[s] + gamma * P[:, s] @ V).max()
        residuals.append(float(np.abs(V - previous).max()))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, residuals


def truncated_policy_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray, sweeps: int, rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (V, policy) after exactly `rounds` rounds of a short evaluation and an improvement.

    V starts at zeros, and carries over from round to round. `policy` is the first policy: action
    indices, shape (S,). A round makes `sweeps` sweeps of the current policy's backup, each reading
    only the previous sweep's values, and then makes the policy greedy for V in every state. Both
    counts are 1 or more.

    V       the values after the last sweep, shape (S,), within 1e-6.
    policy  action indices, shape (S,), greedy for V. Where actions tie, in any round, any best
            action will do.
    """
    states, V = np.arange(len(R)), np.zeros(len(R))
    for _ in range(rounds):
        for _ in range(sweeps):
            V = R[states, policy] + gamma * P[policy, states] @ V
        policy = _q_values(R, P, gamma, V).argmax(axis=1)
    return V, policy


def robust_policy_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return (V, policy, history) by a policy iteration that ends even when rounding hides ties.

    Start from action 0 everywhere, and alternate evaluation with greedy improvement of every
    state. In graded worlds gamma is at most 0.9, no optimal value is above 100 in size, and by
    the optimal Q-values each action either ties for the best or falls 0.001 or more short.

    V        the optimal values, shape (S,), within 1e-6.
    policy   any optimal policy: action indices, shape (S,).
    history  the policies evaluated, first to last. The last may be listed once or twice. It must
             not go round in circles: at most two entries may repeat an earlier one.
    """
    states = np.arange(len(R))
    history = [np.zeros_like(states)]
    while True:
        pi = history[-1]
        V = np.linalg.solve(np.eye(len(R)) - gamma * P[pi, states], R[states, pi])
        Q = _q_values(R, P, gamma, V)
        if (Q.max(axis=1) - V).max() <= 1e-10:
            return V, pi, history
        history.append(Q.argmax(axis=1))


def evaluate_world(world: World, policy: dict[Any, Any]) -> dict[Any, float]:
    """Return V: a dict from each state to the value of `policy` there, within 1e-6.

    The states are all those that any actions can lead to from `world.start()`, the start and the
    ends included. An end is worth 0. `policy` is a dict with an action for each state that isn't
    an end.

    `world.discount()` may be 1. From any state and under any policy, an episode lasts at most 100
    steps on average.
    """
    return _settled_values(world, lambda state, Q: Q[policy[state]])


def solve_world(world: World) -> tuple[dict[Any, float], dict[Any, Any]]:
    """Return (V, policy): the optimal values and an optimal policy, as dicts keyed by state.

    The states are all those that any actions can lead to from `world.start()`, the start and the
    ends included. `world.discount()` may be 1. From any state and under any policy, an episode
    lasts at most 100 steps on average.

    V       each state's optimal value, within 1e-6. An end is worth 0.
    policy  a best action for each state that isn't an end. Where actions tie, any best action
            will do. Entries for ends are ignored.
    """
    V = _settled_values(world, lambda state, Q: max(Q.values()))
    Q = {state: _action_values(world, state, V) for state in V if not world.is_end(state)}
    return V, {state: max(Q[state], key=Q[state].__getitem__) for state in Q}


def fast_value_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, int]:
    """Return (V, sweeps) by value iteration, fast enough for hundreds of states.

    Start from zeros. Each sweep reads only the previous sweep's values. Stop after the first sweep
    that changes no value by more than `tol`, up or down.

    V       that sweep's values, shape (S,), within 1e-6.
    sweeps  how many sweeps were made, that one included.

    Speed is graded, on up to 1500 states, against a limit that scales with the machine. A few
    NumPy calls for each state and action fit in it. A Python loop over every next state doesn't.
    """
    V, sweeps = np.zeros(len(R)), 0
    while True:
        V, previous, sweeps = _q_values(R, P, gamma, V).max(axis=1), V, sweeps + 1
        if np.abs(V - previous).max() <= tol:
            return V, sweeps


def unsettled_chain() -> tuple[np.ndarray, np.ndarray]:
    """Return (T, start), to refute "a Markov chain's distribution always settles".

    T[s, t] is the probability of moving from s to t, and `start` is the distribution at step 0.
    At every step, for ever, the absolute changes of the states' probabilities must add up to 0.01
    or more. Use at most 30 states, and no probability in T below 0.001, other than 0.
    """
    return np.array([[0.0, 1.0], [1.0, 0.0]]), np.array([1.0, 0.0])


def misleading_residual() -> tuple[np.ndarray, np.ndarray, float, int]:
    """Return (R, P, gamma, k), to refute "the residual is the error".

    After k sweeps of value iteration from zeros, the largest distance from the optimal values must
    be 0.01 or more, and at least 5 times that sweep's largest change.

    Use at most 30 states and 30 actions, rewards from -100 to 100, gamma from 0 to 0.999, and k
    from 1 to 2000.
    """
    return np.array([[1.0]]), np.array([[[1.0]]]), 0.9, 1


def misleading_values() -> tuple[np.ndarray, np.ndarray, float, int, np.ndarray]:
    """Return (R, P, gamma, k, policy), to refute "V_k is the value of its greedy policy".

    V_k is the values after k sweeps of value iteration from zeros. `policy` is action indices,
    shape (S,). It must be greedy for V_k (break ties in any way), and in some state its true value
    must differ from V_k by 0.1 or more.

    Use at most 30 states and 30 actions, rewards from -100 to 100, gamma from 0 to 0.999, and k
    from 1 to 2000.
    """
    return np.array([[1.0, 0.0]]), np.ones((2, 1, 1)), 0.5, 1, np.array([0])


def harmful_step() -> tuple[np.ndarray, np.ndarray, float, np.ndarray, np.ndarray]:
    """Return (R, P, gamma, old, new), to refute "a nearly greedy step always helps".

    Both policies are action indices, shape (S,). By the Q-values of `old`, some state must be able
    to gain 0.01 or more, and every action of `new` must be within 1 of its state's best. Yet the
    sum of the values of `new` must be lower than that of `old`, by 0.1 or more.

    Use at most 30 states and 30 actions, rewards from -100 to 100, and gamma from 0 to 0.999.
    """
    return np.array([[0.5, 0.75, 0.0]]), np.ones((3, 1, 1)), 0.5, np.array([0]), np.array([2])


def changing_policy() -> tuple[np.ndarray, np.ndarray, float, int]:
    """Return (R, P, gamma, horizon), to refute "one policy is best however many steps are left".

    There must be a state in which no action is always best: each falls 0.01 or more short of the
    best Q-value for some number of steps left, from 1 to `horizon`. That number may differ from
    action to action.

    Use at most 30 states and 30 actions, rewards from -100 to 100, gamma from 0 to 1, and a
    horizon from 1 to 2000.
    """
    stay, move_on = np.eye(2), [[0.0, 1.0], [0.0, 1.0]]
    return np.array([[1.0, 0.0], [3.0, 3.0]]), np.array([stay, move_on]), 1.0, 2


def diverging_process() -> tuple[np.ndarray, np.ndarray]:
    """Return (R_pi, P_pi), to refute "sweeps converge at gamma = 1 too".

    It is a world with one action: state s pays R_pi[s], and moves to t with probability
    P_pi[s, t]. With gamma = 1 and from zeros, every sweep, for ever, must change some value by
    0.01 or more. Use at most 30 states, rewards from -100 to 100, and no probability in P_pi below
    0.001, other than 0.
    """
    return np.array([1.0]), np.array([[1.0]])


class QLearner:
    """Tabular Q-learning. `Q[s, a]`, shape (S, A), is what it has learnt so far."""

    def __init__(self, states: int, actions: int, gamma: float, alpha: float) -> None:  # GIVEN
        self.Q = np.zeros((states, actions))
        self.gamma, self.alpha = gamma, alpha

    def update(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        """Learn from one transition. If `done`, the episode ended with it."""
        target = reward + (0 if done else self.gamma * self.Q[next_state].max())
        self.Q[state, action] += self.alpha * (target - self.Q[state, action])

    def learn(self, transitions: list[tuple[int, int, float, int, bool]]) -> None:  # GIVEN
        """Learn from each transition, in order."""
        for transition in transitions:
            self.update(*transition)

    def policy(self) -> np.ndarray:
        """Return an action with the highest Q in each state, shape (S,). Any tied one will do."""
        actions: np.ndarray = self.Q.argmax(axis=1)
        return actions


def _q_values(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    """One step of look-ahead: Q[s, a] = R[s, a] + gamma * sum over t of P[a, s, t] * V[t]."""
    Q: np.ndarray = R + gamma * (P @ V).T
    return Q


def _action_values(world: World, state: Any, V: dict[Any, float]) -> dict[Any, float]:
    """One step of look-ahead, for each action on offer."""
    Q: dict[Any, float] = {}
    for action, probability, reward, successor in world.successors(state):
        Q[action] = Q.get(action, 0) + probability * (reward + world.discount() * V[successor])
    return Q


def _settled_values(
    world: World, choose: Callable[[Any, dict[Any, float]], float]
) -> dict[Any, float]:
    """Sweeps until nothing moves. `choose` picks a state's value from its actions' values."""
    V = dict.fromkeys(state_order(world), 0.0)
    live = [state for state in V if not world.is_end(state)]
    while True:
        V, previous = V | {s: choose(s, _action_values(world, s, V)) for s in live}, V
        if max(abs(V[state] - previous[state]) for state in V) <= 1e-11:
            return V
