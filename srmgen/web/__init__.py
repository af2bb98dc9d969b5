"""The study app: the browser's view of the study engine."""
