"""The study plan: the daily target, the expected mock score, mastery and the forecast of reviews."""
