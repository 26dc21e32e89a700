"""What one learner has done in the drills. It is kept beside the log, and only they see it."""
