"""Everything that a run writes or prints."""
