"""How a course's functions become mistakes."""

from types import ModuleType

import pytest

from autograder.authoring import Equal, Question, mistake, mistakes_in

STEPS = '''
def doubled(x):
    """Too large."""
    return 2 * x

@mistake(extra=[1, 2])
def doubled__and_more(x, *, extra):
    return 2 * x + extra

def negated(x):
    """Wrong
    sign."""
    return -x

def _helper(x): ...
'''


def module_of(source, **names):
    module = ModuleType("made_up")
    vars(module).update(names, mistake=mistake, mistakes_in=mistakes_in)
    exec(source, vars(module))
    return module


def described(mistakes):
    return [(each.name, each.cause, each.hint, each.function(10)) for each in mistakes]


def test_each_public_function_and_each_value_is_a_mistake_with_its_causes_hint():
    assert described(mistakes_in(module_of(STEPS))) == [
        ("doubled", "doubled", "Too large.", 20),
        ("doubled__and_more__extra=1", "doubled", "Too large.", 21),
        ("doubled__and_more__extra=2", "doubled", "Too large.", 22),
        ("negated", "negated", "Wrong sign.", -10),
    ]


def test_a_family_brings_its_own_causes_and_hints_and_combines_with_other_parameters():
    source = """
@mistake(step=mistakes_in(steps, "doubled__and_more", "negated"), shift=[100])
def in_sum(x, *, step, shift): return step(x) + shift
"""
    assert described(mistakes_in(module_of(source, steps=module_of(STEPS)))) == [
        ("doubled__and_more__extra=1__in_sum__shift=100", "doubled", "Too large.", 121),
        ("doubled__and_more__extra=2__in_sum__shift=100", "doubled", "Too large.", 122),
        ("negated__in_sum__shift=100", "negated", "Wrong sign.", 90),
    ]


def test_values_that_are_not_numbers_still_get_different_names():
    source = "@mistake(f=[lambda x: 1, lambda x: 2])\ndef odd(x, *, f): return f(x)"
    assert described(mistakes_in(module_of(source))) == [
        ("odd__f=0", "odd", "", 1),
        ("odd__f=1", "odd", "", 2),
    ]


def test_a_symptom_takes_parameters_too():
    question = Question("f")

    @question.symptom
    @mistake(by=[1, 2])
    def too_high(x, *, by):
        """Too high."""
        return Equal(x + by)

    assert described(question.symptoms) == [
        ("too_high__by=1", "too_high", "Too high.", Equal(11)),
        ("too_high__by=2", "too_high", "Too high.", Equal(12)),
    ]


@pytest.mark.parametrize("options", [{"x": [1]}, {"flor": [1]}, {"floor": []}, {"floor": 3}])
def test_a_parameter_that_cannot_work_is_refused_at_the_decorator(options):
    with pytest.raises(TypeError, match=f"{min(options)} needs a list of values"):
        mistake(**options)(lambda x, *, floor: x)
