"""Any valid counterexample passes, so each is judged by a checking function of the same name.

Those in `beliefs` have to plan, so they stay with staff and their tests have no local check.
"""

from autograder.authoring import Case, Question, Satisfies


def refutation(function: str, module: str, returns: list[str], title: str) -> Question:
    check = Satisfies(f"solutions.checks.{module}:{function}")
    question = Question(function, lambda: check, returns=returns)
    question.row(name=function, title=title)(lambda rng: [Case()])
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
