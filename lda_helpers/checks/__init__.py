"""What X, y, priors, costs and printed matrices must be, and the messages that say so."""
