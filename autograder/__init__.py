"""An autograding engine. It knows nothing of the course that it grades."""

__version__ = "0.2.0"
