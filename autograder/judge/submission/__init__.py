"""From the files that a student sent to the program that is graded."""
