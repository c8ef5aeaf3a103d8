from typing import Any

from autograder.authoring import Cases, Choice, Question, Rng, Script
from solutions.planning import QLearner
from solutions.questions._common import best_actions

Transition = tuple[int, int, float, int, bool]
START = "learner = QLearner(states, actions, gamma, alpha); "
LEARN = START + "learner.learn(transitions); "

question = Question("QLearner")


def learnt(transitions: list[Transition], gamma: float, alpha: float, **sizes: int) -> Script:
    sizes = {"states": 2, "actions": 2} | sizes
    return Script(LEARN + "learner.Q", **sizes, gamma=gamma, alpha=alpha, transitions=transitions)


def walk(rng: Rng, steps: int, low: int = 0, high: int = 9, ends: float = 0) -> dict[str, Any]:
    """Random moves in a small world. After an episode ends, the next one starts anywhere."""
    states, actions = rng.choice([(3, 2), (2, 3), (4, 3)])
    transitions, state = [], 0
    for _ in range(steps):
        after, done = rng.randrange(states), rng.random() < ends
        transitions.append((state, rng.randrange(actions), rng.randint(low, high), after, done))
        state = rng.randrange(states) if done else after
    rates = {"gamma": rng.choice([0.6, 0.8, 0.9]), "alpha": rng.choice([0.2, 0.3, 0.7])}
    return {"states": states, "actions": actions, **rates, "transitions": transitions}


@question.row(weight=2)
def one_update(rng: Rng) -> Cases:
    """An update moves one entry part of the way to its target."""
    for alpha in (0.25, 0.1):
        once = "learner.update(0, 1, 8, 1, False); "
        yield Script(f"{START}{once}learner.Q", states=2, actions=2, gamma=0.5, alpha=alpha)
        yield Script(f"{START}{once * 2}learner.Q", states=3, actions=2, gamma=0.5, alpha=alpha)


@question.row(weight=3)
def look_ahead(rng: Rng) -> Cases:
    """The target has the discounted value of the next state's best action."""
    yield learnt([(1, 1, 8, 0, False), (0, 0, 2, 1, False)], 0.5, 1)
    yield learnt([(1, 0, 4, 0, False), (1, 1, 8, 0, False), (0, 0, 2, 1, False)], 0.9, 0.25)
    for steps in (6, 9, 30):
        yield learnt(**walk(rng, steps))


@question.row()
def episode_ends(rng: Rng) -> Cases:
    """Nothing follows the last step of an episode."""
    yield learnt([(0, 0, 4, 1, True)], 0.5, 1)
    yield learnt([(1, 0, 8, 0, False), (0, 0, 2, 1, True)], 0.5, 1)
    for steps in (8, 20):
        yield learnt(**walk(rng, steps, ends=0.4))


@question.row()
def negative_values(rng: Rng) -> Cases:
    """The best action may be worth less than 0."""
    yield learnt([(1, 0, -4, 0, False), (1, 1, -8, 0, False), (0, 0, 1, 1, False)], 0.5, 1)
    for steps in (25, 40):
        yield learnt(**walk(rng, steps, -9, -1))


def expect_policy(transitions: list[Transition], **settings: Any) -> Choice:
    learner = QLearner(**settings)
    learner.learn(transitions)
    return Choice(best_actions(learner.Q), learner.Q)


@question.row(expect=expect_policy)
def greedy_policy(rng: Rng) -> Cases:
    """The policy takes a best action in each state."""
    for steps in (4, 7, 10, 20):
        yield Script(LEARN + "learner.policy()", **walk(rng, steps))


@question.row(hidden=True, weight=4)
def hidden_updates(rng: Rng) -> Cases:
    """The values, after other transitions."""
    for steps in (3, 8, 15, 30, 60):
        yield learnt(**walk(rng, steps))


@question.row(hidden=True, weight=1.5)
def hidden_episode_ends(rng: Rng) -> Cases:
    """Other episodes that end."""
    for steps in (10, 20, 40):
        yield learnt(**walk(rng, steps, ends=0.3))


@question.row(hidden=True)
def hidden_negative_values(rng: Rng) -> Cases:
    """Other negative values."""
    for steps in (30, 40, 60):
        yield learnt(**walk(rng, steps, -9, -1))


@question.row(hidden=True, expect=expect_policy)
def hidden_greedy_policy(rng: Rng) -> Cases:
    """The policy, after other transitions."""
    for steps in (8, 12, 20, 30):
        yield Script(LEARN + "learner.policy()", **walk(rng, steps))
