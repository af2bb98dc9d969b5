"""Options that name a table's columns when their headings are not recognized."""

import click

from srmgen.cli.options import CommandDecorator, decode_argument


def _define_column_option(role: str, description: str) -> CommandDecorator:
    return click.option(
        f"--{role}-column",
        type=decode_argument,
        metavar="HEADING",
        help=f"Heading of the column that holds {description}.",
    )


name_column = _define_column_option("name", "students' names")
id_column = _define_column_option("id", "student ids")
email_column = _define_column_option("email", "email addresses")
paper_column = _define_column_option("paper", "each student's paper or version")
