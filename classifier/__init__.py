"""Questionnaire, splitting, naive Bayes, paragraphs and evaluation. No Slack, no SQL."""
