import time


def wait_for(condition, seconds=30):
    """Returns the condition's first true value."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Still waiting after {seconds} s."
        # A short wait is seen to end at once, and a long one leaves the processor to the bot.
        time.sleep(min(0.002 + waited / 20, 0.02))
    return value
