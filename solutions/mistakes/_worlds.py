"""Wrong ways to read a world's successors. Each can turn up in evaluation and in solving."""

from autograder.authoring import Fault, mistake
from environments import TableWorld, state_order


def _misread(world, change=list, gamma=None):
    table = {state: change(world.successors(state)) for state in state_order(world)}
    misread = TableWorld({world.start(): []}, world.discount() if gamma is None else gamma)
    # Put in afterwards, since a misread world need not be a legal one.
    misread.table.update(table)
    return misread


@mistake(Fault.SLIP)
def missing_discount(world):
    """Future values aren't discounted. world.discount() is not always 1."""
    return _misread(world, gamma=1)


@mistake(Fault.SLIP)
def repeated_successor_lost(world):
    """When an action lists the same next state twice, only one entry counts. Add up both."""
    return _misread(world, lambda steps: list({(s.action, s.state): s for s in steps}.values()))


@mistake(Fault.EQUATION)
def reward_not_weighted(world):
    """Each outcome's reward is added in full. It should be weighted by its probability too."""
    return _misread(world, lambda steps: [s._replace(reward=_unweighted(s)) for s in steps])


@mistake(Fault.SLIP)
def ending_reward_lost(world):
    """A step that reaches an end is skipped. The end is worth 0, but that step's reward counts."""
    return _misread(
        world, lambda steps: [s._replace(reward=0) if world.is_end(s.state) else s for s in steps]
    )


def _unweighted(step):
    return step.reward / step.probability if step.probability else 0


@mistake(Fault.SLIP)
def fixed_discount(world):
    """A fixed discount is used in place of world.discount()."""
    return _misread(world, gamma=0.9)


@mistake(Fault.EQUATION)
def discounted_reward(world):
    """The step's own reward is discounted too. Only what comes after it should be."""
    gamma = world.discount()
    return _misread(world, lambda steps: [s._replace(reward=gamma * s.reward) for s in steps])


@mistake(Fault.EQUATION, end=[0, -1])
def one_outcome_only(world, *, end):
    """Only one of an action's outcomes counts. Add up all of them, each times its probability."""

    def change(steps):
        kept = {s.action: s for s in (steps if end else steps[::-1])}
        return [s if s is kept[s.action] else s._replace(probability=0) for s in steps]

    return _misread(world, change)
