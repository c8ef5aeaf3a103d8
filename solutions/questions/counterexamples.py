"""Any valid counterexample passes, so each is judged by a checking function of the same name.

Those in `beliefs` have to plan, so they stay with staff. Students can still check that theirs are
legal. A hidden test here shows its whole message, which holds only the student's own numbers.
"""

from autograder.authoring import Case, Question, Satisfies
from solutions.questions._bank import EVALUATION, LOOK_AHEAD

# For working out a greedy policy. None of these builds an example.
TOOLS = [*EVALUATION, *LOOK_AHEAD, "greedy_improvement", "value_iteration", "backward_induction"]


def refutation(function: str, module: str, returns: list[str], title: str) -> Question:
    check = Satisfies(f"solutions.checks.{module}:{function}")
    legal = Satisfies(f"solutions.checks.limits:legal_{function}")
    helpers = TOOLS if "policy" in returns or "new" in returns else []
    question = Question(function, lambda: check, returns=returns, helpers=helpers)
    question.row(
        name=f"legal_{function}",
        title=f"{function} returns the right shapes, within the limits",
        expect=lambda: legal,
        weight=0.1,
    )(lambda rng: [Case()])
    question.row(name=function, title=title, weight=0.9)(lambda rng: [Case()])
    return question


chains = refutation("unsettled_chain", "limits", ["T", "start"], "A chain need not settle.")
residuals = refutation(
    "misleading_residual", "beliefs", ["R", "P", "gamma", "k"], "The residual is not the error."
)
values = refutation(
    "misleading_values",
    "beliefs",
    ["R", "P", "gamma", "k", "policy"],
    "V_k is not the value of its greedy policy.",
)
steps = refutation(
    "harmful_step", "beliefs", ["R", "P", "gamma", "old", "new"], "A nearly greedy step can harm."
)
horizons = refutation(
    "changing_policy",
    "beliefs",
    ["R", "P", "gamma", "horizon"],
    "The best policy can change with the steps left.",
)
discounts = refutation(
    "diverging_process", "limits", ["R_pi", "P_pi"], "Without a discount, sweeps can diverge."
)
