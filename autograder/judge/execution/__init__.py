"""Running a program in a child process, within limits."""
