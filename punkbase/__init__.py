"""What every app stands on: refusals, limits, tasks, broadcasts, and API and admin helpers."""
