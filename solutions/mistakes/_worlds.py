"""Wrong ways to read a world's successors. Each can turn up in evaluation and in solving."""

from environments import TableWorld, state_order


def _misread(world, change=list, gamma=None):
    table = {state: change(world.successors(state)) for state in state_order(world)}
    misread = TableWorld({world.start(): []}, world.discount() if gamma is None else gamma)
    # Put in afterwards, since a misread world need not be a legal one.
    misread.table.update(table)
    return misread


def missing_discount(world):
    """Future values aren't discounted. world.discount() is not always 1."""
    return _misread(world, gamma=1)


def repeated_successor_lost(world):
    """When an action lists the same next state twice, only one entry counts. Add up both."""
    return _misread(world, lambda steps: list({(s.action, s.state): s for s in steps}.values()))


def reward_not_weighted(world):
    """Each outcome's reward is added in full. It should be weighted by its probability too."""
    return _misread(world, lambda steps: [s._replace(reward=_unweighted(s)) for s in steps])


def ending_reward_lost(world):
    """A step that reaches an end is skipped. The end is worth 0, but that step's reward counts."""
    return _misread(
        world, lambda steps: [s._replace(reward=0) if world.is_end(s.state) else s for s in steps]
    )


def _unweighted(step):
    return step.reward / step.probability if step.probability else 0
