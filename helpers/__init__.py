"""What students must not see: reference solutions, cases, known mistakes and the full learner."""
