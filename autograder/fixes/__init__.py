"""Finding the small edit that would fix a function. Start at `search.py`. No mark depends on it."""
