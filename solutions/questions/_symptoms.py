"""Symptoms that any function of `(R, P, gamma, ...)` can have: it fails on one kind of world."""

import numpy as np

from autograder.authoring import Aspects, Question
from solutions.questions._common import any_failure


def add_edge_symptoms(question: Question) -> None:
    @question.symptom
    def zero_discount(R: np.ndarray, P: np.ndarray, gamma: float, *_: object) -> Aspects | None:
        """It fails only when gamma is 0. That is a valid discount: don't divide by it, take its
        logarithm, or treat it as missing."""
        return any_failure(gamma == 0)

    @question.symptom
    def single_state_or_action(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one state or one action. Look for an axis of length 1 that
        gets dropped, as by np.squeeze."""
        return any_failure(1 in R.shape)

    @question.symptom
    def single_state(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one state. Look for an axis that gets dropped, as by
        np.squeeze."""
        return any_failure(len(R) == 1)

    @question.symptom
    def single_action(R: np.ndarray, *_: object) -> Aspects | None:
        """It fails only on worlds with one action. Look for code that needs a second action."""
        return any_failure(R.shape[1] == 1)

    @question.symptom
    def unequal_axes(R: np.ndarray, *_: object) -> Aspects | None:
        """It works only when there are as many states as actions, so the two sizes are mixed up
        somewhere. R is (S, A) and P is (A, S, S)."""
        return any_failure(R.shape[0] != R.shape[1])
