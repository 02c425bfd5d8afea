"""Manual grading by question: the screen's data, saving grades, and offline packets for TAs."""
