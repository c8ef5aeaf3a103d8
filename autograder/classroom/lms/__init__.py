"""One file for each LMS. To add one, subclass `base.Lms` and list it here."""

from autograder.classroom.lms import blackboard, brightspace, canvas, gradescope, moodle

# Downloads are tried in this order: the strictest file names come first, and win a tie.
# Gradebooks are tried in reverse, which puts the strictest headings first.
EVERY_LMS = [
    gradescope.Gradescope(),
    moodle.Moodle(),
    brightspace.Brightspace(),
    blackboard.Blackboard(),
    canvas.Canvas(),
]
