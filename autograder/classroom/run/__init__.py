"""From each student's files to their final score."""
