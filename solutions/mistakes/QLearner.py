"""Wrong versions of QLearner. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake
from solutions.planning import QLearner


class _InSteps(QLearner):
    """The right update, in steps that a mistake can replace."""

    def update(self, state, action, reward, next_state, done):
        target = self.target(reward, self.ahead(next_state, action), done)
        self.Q[state, action] = self.moved(self.Q[state, action], target)

    def ahead(self, next_state, action):
        return self.Q[next_state].max()

    def target(self, reward, ahead, done):
        return reward + (0 if done else self.gamma * ahead)

    def moved(self, old, target):
        return old + self.alpha * (target - old)


@mistake(Fault.EQUATION)
class no_learning_rate(_InSteps):
    """The entry jumps to its target. It should move only the share alpha of the way."""

    def moved(self, old, target):
        return target


@mistake(Fault.EQUATION)
class old_value_not_subtracted(_InSteps):
    """A share of the target is added. Add a share of the target minus the old value."""

    def moved(self, old, target):
        return old + self.alpha * target


@mistake(Fault.EQUATION)
class swapped_rates(_InSteps):
    """The old value gets the weight alpha. That is the target's weight."""

    def moved(self, old, target):
        return self.alpha * old + (1 - self.alpha) * target


@mistake(Fault.EQUATION)
class missing_discount(_InSteps):
    """The next state's value isn't multiplied by gamma."""

    def target(self, reward, ahead, done):
        return reward + (0 if done else ahead)


@mistake(Fault.EQUATION)
class same_action_ahead(_InSteps):
    """The target uses the same action in the next state. It should use the best one there."""

    def ahead(self, next_state, action):
        return self.Q[next_state, action]


@mistake(Fault.EQUATION)
class mean_ahead(_InSteps):
    """The target uses the mean of the next state's actions. It should use the best one."""

    def ahead(self, next_state, action):
        return self.Q[next_state].mean()


@mistake(Fault.EQUATION)
class index_for_value(_InSteps):
    """The target uses the best action's index. Use its value: max, not argmax."""

    def ahead(self, next_state, action):
        return self.Q[next_state].argmax()


@mistake(Fault.SLIP)
class looks_past_the_end(_InSteps):
    """When `done` is true, the target should be the reward alone."""

    def target(self, reward, ahead, done):
        return reward + self.gamma * ahead


@mistake(Fault.SLIP)
class skips_the_last_step(QLearner):
    """Nothing is learnt when `done` is true. That step's reward counts too."""

    def update(self, state, action, reward, next_state, done):
        if not done:
            super().update(state, action, reward, next_state, done)


@mistake(Fault.SLIP)
class best_starts_at_zero(_InSteps):
    """The next state's value never goes below 0. Look for a best value that starts at 0."""

    def ahead(self, next_state, action):
        return max(0, self.Q[next_state].max())


@mistake(Fault.SLIP)
class values_for_actions(QLearner):
    """The policy holds the best values. It should hold the actions: argmax, not max."""

    def policy(self):
        return self.Q.max(axis=1)
