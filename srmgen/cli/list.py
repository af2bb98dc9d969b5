"""The `srmgen list` command."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from srmgen.cli import options
lazy from srmgen.catalog.listing import BankRow, KindRow, list_catalog_rows
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.kinds.core.given_reference import GivenReference, describe_givens
lazy from srmgen.kinds.core.kind import load_kind

_BOUND_LABELS = frozendict({"minimum": "at least", "maximum": "at most"})


@click.command("list")
@click.argument("name", required=False, shell_complete=options.complete_names)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.kinds
def run_command(name: str | None, as_json: bool, kinds: Path | None) -> None:
    """List the kinds of problem and the bundled banks.

    NAME narrows the list to a topic, a kind, or a bank and the kinds it draws on.
    For a kind, it also shows the givens that a bank can pin.

    \b
    Examples:
      srmgen list
      srmgen list polynomial
      srmgen list polynomial.predict
    """
    registry = KindRegistry(kinds)
    rows = list_catalog_rows(name, registry)
    givens = _load_givens(name.lower(), registry) if name else None
    if as_json:
        extra = {} if givens is None else {"givens": [asdict(given) for given in givens]}
        click.echo(json.dumps([{**row, **extra} for row in rows], indent=1))
        return
    click.echo(_format_rows(rows))
    if givens:
        click.echo("\n".join(["", click.style("Givens", bold=True), *map(_format_given, givens)]))


def _load_givens(name: str, registry: KindRegistry) -> list[GivenReference] | None:
    """Return the givens of the kind `name`, or None if `name` is a topic or a bank."""
    if name not in registry.list_kind_ids():
        return None
    if registry.is_statements_kind(name):
        return []
    return describe_givens(load_kind(name, registry))


def _format_rows(rows: list[KindRow | BankRow]) -> str:
    id_width = max(len(row["id"]) for row in rows)
    lines, group = [], None
    for row in rows:
        if row["group"] != group:
            group = row["group"]
            lines += ["", click.style(group, bold=True)]
        lines.append(f"  {row['id']:<{id_width}}  {'/'.join(row['exams']):<9}  {row['title']}")
    return "\n".join(lines[1:])


def _format_given(given: GivenReference) -> str:
    details = [given.type]
    if given.choices:
        details[0] += f" ({', '.join(map(_format_value, given.choices))})"
    details += [_format_bound(keyword, bound) for keyword, bound in given.bounds.items()]
    if given.required:
        details.append("required")
    else:
        details.append(
            "optional" if given.default in (None, []) else f"default {_format_value(given.default)}"
        )
    heading = f"  {given.name}: {given.description}" if given.description else f"  {given.name}"
    return f"{heading}\n      {'; '.join(details)}"


def _format_bound(keyword: str, bound: object) -> str:
    if keyword == "whole":
        return "whole"
    if isinstance(bound, tuple):
        return f"{keyword} {bound[0]} to {bound[1]}"
    return f"{_BOUND_LABELS.get(keyword, keyword)} {bound:,}"


def _format_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
