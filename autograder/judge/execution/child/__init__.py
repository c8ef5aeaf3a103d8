"""What runs in the same process as the student's code. Nothing here is trusted with a mark."""
