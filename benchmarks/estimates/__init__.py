"""Sets the estimate of `arena check` beside what a run then costs."""
