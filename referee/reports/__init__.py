"""Every report, each drawn from the same results."""
