"""The parts of scripts/check-report."""
