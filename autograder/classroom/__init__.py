"""Grading a class: downloads in; gradebooks, feedback and a report out."""
