"""Confining the child that runs a student's code."""
