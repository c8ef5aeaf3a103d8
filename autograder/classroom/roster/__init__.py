"""Working out whose work each submission is, and which adjustments apply to it."""
