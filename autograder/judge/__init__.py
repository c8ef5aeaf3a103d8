"""Runs a submission against a frozen suite. Ships to students: stdlib and NumPy only."""
