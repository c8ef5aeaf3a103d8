"""An autograding engine. It knows nothing of the course that it grades."""
