"""The data that passes from one stage of a run to the next."""
