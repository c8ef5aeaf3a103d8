"""Symptoms that any function of `(R, P, gamma, ...)` can have: it fails on one kind of world."""

import numpy as np

from autograder.authoring import Anything, Aspects, Between, Fault, Not, Question, mistake
from solutions.questions._common import any_failure, roughly


def add_edge_symptoms(question: Question) -> None:
    @question.symptom
    @mistake(Fault.EDGE)
    def zero_discount(R: np.ndarray, P: np.ndarray, gamma: float, *_: object) -> Aspects | None:
        """It fails only when gamma is 0. That is a valid discount: don't divide by it, take its
        logarithm, or treat it as missing."""
        return any_failure(gamma == 0)

    @question.symptom
    @mistake(Fault.EDGE)
    def single_state_or_action(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one state or one action. Look for an axis of length 1 that
        gets dropped, as by np.squeeze."""
        return any_failure(1 in R.shape)

    @question.symptom
    @mistake(Fault.EDGE)
    def single_state(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one state. Look for an axis that gets dropped, as by
        np.squeeze."""
        return any_failure(len(R) == 1)

    @question.symptom
    @mistake(Fault.EDGE)
    def single_action(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one action. Look for code that needs a second action."""
        return any_failure(R.shape[1] == 1)

    @question.symptom
    @mistake(Fault.SLIP)
    def unequal_axes(R: np.ndarray, *_: object) -> Aspects | None:
        """It works only when there are as many states as actions, so the two sizes are mixed up
        somewhere. R is (S, A) and P is (A, S, S)."""
        return any_failure(R.shape[0] != R.shape[1])


def wrong_look_ahead(P: np.ndarray, gamma: float, V: np.ndarray) -> Aspects | None:
    """The signs of an equation that is wrong in some way that the course doesn't list."""
    if gamma and len(V) > 2 and P.all():
        return {"result": Anything(), "V": Not(roughly(V, 1e-4))}
    return {"V": Between(V - np.inf, np.inf)} if gamma else None
