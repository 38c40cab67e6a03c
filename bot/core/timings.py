"""Every pause and time limit of the running bot, in seconds. Tests pass in shorter ones."""

from dataclasses import dataclass

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True)
class Timings:
    between_posts: float = 1.0
    """Slack takes about one post a second in each channel."""
    before_redrawing: float = 1.0
    """Long enough for several quick corrections to become one update."""
    between_messages: float = 0.15
    """One person's messages are read no faster, so that a flood costs others little."""
    between_catch_ups: float = 1.5
    """Keeps reactions.get under its limit of 50 a minute."""
    between_pictures: float = 0.6
    """Keeps uploads under their limit of 100 a minute."""
    before_giving_up_on_a_link: float = 5.0
    """Slack shows what is behind a pasted link about a second after the link."""
    post_settles: float = 2.0
    """A post that failed may still be on its way through Slack."""
    late_post_settles: float = 15.0
    """One that timed out may be much longer."""
    last_look_for_twins: float = MINUTE
    players_head_start: float = 2 * MINUTE
    """How long a card waits while whoever wrote the answer is being asked."""
    straight_after: float = 10 * MINUTE
    """For this long, what is typed in the DM may add to the result above it."""
    guessing: float = 15 * MINUTE
    between_refreshes: float = 10.0
    """For what nobody is waiting on: a Home tab, and a round's messages as players come in."""
    allowance_lasts: float = MINUTE
    """Slack counts each method's calls over this long."""
    poll: float = 1.0
    """Jobs also come from the command line, which cannot wake the bot."""
    short_wait: float = 0.1
    upkeep_tick: float = 0.5
    longest_backoff: float = 15.0
    give_up_after: float = DAY
    draining: float = 3.0
    """How long stopping waits for the work in hand. In all it must take under five seconds."""
