"""From a submission to scores: restore it onto the master, run it, and store the result."""
