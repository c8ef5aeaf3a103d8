"""Measurements. `python -m benchmarks` times each job beside its baseline."""
