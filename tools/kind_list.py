"""Write docs/kinds.md from the code: python -m tools.kind_list"""

from itertools import groupby
from pathlib import Path

from srmgen.catalog.listing import list_catalog_rows
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.catalog.syllabus import OUTCOMES
from srmgen.common.text import format_markdown_table

PAGE = Path(__file__).parents[1] / "docs" / "kinds.md"


def render_kinds_page() -> str:
    """Return the Markdown of docs/kinds.md: the kinds by topic, then by learning outcome."""
    kinds = [row for row in list_catalog_rows(None, BUNDLED_REGISTRY) if row["type"] == "kind"]
    blocks = [
        "# Kinds",
        f"There are {len(kinds)} kinds. `python -m tools.kind_list` writes this page from the code.",
        "`srmgen list KIND` shows the givens of a kind, which a [bank](banks.md) can pin.",
    ]
    for group, members in groupby(kinds, key=lambda kind: kind["group"]):
        rows = [(f"`{kind['id']}`", kind["title"], ", ".join(kind["exams"])) for kind in members]
        blocks += [f"## {group}", format_markdown_table(["Kind", "Asks", "Exams"], "---", rows)]
    for exam, outcomes in OUTCOMES.items():
        outcome_rows = []
        for code, summary in outcomes.items():
            ids = [f"`{kind['id']}`" for kind in kinds if code in kind["outcomes"] and exam in kind["exams"]]
            outcome_rows.append((f"{code}. {summary}", ", ".join(ids)))
        table = format_markdown_table(["Outcome, summarised", "Kinds"], "--", outcome_rows)
        blocks += [f"## {exam} learning outcomes", table]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render_kinds_page(), encoding="utf-8")
