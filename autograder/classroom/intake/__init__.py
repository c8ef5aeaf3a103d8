"""Reading what the TA passes in: the download, the gradebook and the adjustments."""
