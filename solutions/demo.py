"""A made-up class: the right alternatives, with slips of the kinds that students make."""

import random

VECTORISED, LOOPS = "vectorised.py", "python_loops.py"
STYLES = [LOOPS] * 6 + [VECTORISED] * 2 + ["random_ties.py", "talkative.py"]
# The file to start from, some of its text, and what the student wrote in its place.
SLIPS = [
    (LOOPS, "q = q_value(R, P, gamma, old, s, a)", "q = q_value(R, P, gamma, V, s, a)"),
    (LOOPS, "q = q_value(R, P, gamma, old, s, a)", "q = q_value(R, P, gamma, V, s, a)"),
    (LOOPS, 'best = float("-inf")', "best = 0"),
    (LOOPS, 'best = float("-inf")', "best = 0"),
    (LOOPS, "delta * gamma < 1e-7 * (1 - gamma)", "delta < 1e-6"),
    (LOOPS, "P[a][s][t] * V[t]", "P[a][s][t] * V[s]"),
    (LOOPS, "history.append(list(current))", "history.append(current)"),
    (LOOPS, "epsilon / gamma - epsilon", "epsilon * (1 - gamma)"),
    (LOOPS, "old = list(V)", "old = V"),
    (VECTORISED, "np.abs(new_V - V).max()", "(new_V - V).max()"),
    (VECTORISED, "max_sweeps=None):", "max_sweeps=1000):"),
    (VECTORISED, "np.eye(S) - gamma * moves", "np.eye(S) - gamma * moves.T"),
    (VECTORISED, "np.eye(S) - gamma * moves", "np.eye(S) + moves / 2"),
    (VECTORISED, "    if gamma == 0:\n        return np.inf\n", ""),
    (VECTORISED, "len(residuals) < max_sweeps:", "len(residuals) < max_sweeps"),
]
HANG = (VECTORISED, "        policy = improved\n", "        improved = policy\n")


def submission(rng: random.Random, alternatives: dict[str, str], hangs: bool = False) -> str:
    """One student's file. A third have a slip."""
    if hangs or rng.random() < 1 / 3:
        style, before, after = HANG if hangs else rng.choice(SLIPS)
        assert before in alternatives[style], f"{style} no longer has: {before}"
        source = alternatives[style].replace(before, after)
    else:
        source = alternatives[rng.choice(STYLES)]
    return f'"""Made-up submission {rng.getrandbits(32):08x}."""' + source.split('"""', 2)[2]


def made_up_class(alternatives: dict[str, str], size: int = 24) -> dict[str, str]:
    """Each file's text, by its path."""
    rng = random.Random(5)
    files = {f"student{n:02}/planning.py": submission(rng, alternatives) for n in range(1, size)}
    return files | {f"student{size}/notes.txt": "Made up: this student forgot the code.\n"}
