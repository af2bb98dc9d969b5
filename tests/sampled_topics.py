"""Parameters for slow tests of every topic or kind. The README's command runs a sample, and CI runs all."""

import pytest

SAMPLED_TOPICS = ("polynomial", "glm", "trees", "life")


def mark_unsampled(names):
    """Return the topics or kind ids `names` as parameters, with those outside the sample marked external."""
    return [
        name if name.partition(".")[0] in SAMPLED_TOPICS else pytest.param(name, marks=pytest.mark.external)
        for name in names
    ]
