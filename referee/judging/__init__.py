"""What games and recorded exercises share: findings, verdicts, slips and the pace of a run."""
