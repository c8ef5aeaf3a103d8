"""For staff only: the reference solution, the questions, and sample right and wrong answers."""
