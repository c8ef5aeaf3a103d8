"""From the results of calls to marks, causes and messages."""
