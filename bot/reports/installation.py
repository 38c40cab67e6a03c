"""What views need to know of this install, whatever they are showing."""

from dataclasses import dataclass

from classifier.games.questionnaire import Questionnaire


@dataclass(frozen=True)
class Installation:
    questionnaire: Questionnaire
    has_readers: bool
    support_message: str
    has_review_channel: bool = False
    retention_days: float | None = None
