"""From a teacher's zip or directory to one notebook for each student, with every file accounted for."""
