"""Waiting for another thread or process, with a deadline."""

import time

PATIENCE = 120


def eventually(action):
    """Try it until it gives something true."""
    deadline, outcome = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if outcome := action():
                return outcome
        except OSError as error:
            outcome = error
        time.sleep(0.05)
    raise TimeoutError(outcome)
