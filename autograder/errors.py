"""The errors that a user can fix. Each message names the cause and the next step."""


class InputError(Exception):
    """Bad usage or input: the command stops with exit status 2."""


class NeedsHuman(Exception):
    """One submission can't be graded without guessing. The rest of the class goes on."""


class SeveralSolutions(NeedsHuman):
    """More than one of a student's files could be the work."""


class GraderFault(Exception):
    """The grader broke, through no fault of the submission, so there is no grade."""


class CourseFault(GraderFault):
    """The course's own code broke, so grading again won't help until it is fixed."""
