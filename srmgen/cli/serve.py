"""The `srmgen serve` command."""

from pathlib import Path
lazy import logging
lazy import webbrowser
lazy from threading import Thread

import click
lazy import segno

from srmgen.cli import options
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.model.problems import Exam
lazy from srmgen.study.history.store import open_history
lazy from srmgen.web.server import bind_server


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="The port, or 0 for any free one.  [default: 8642]"
)
@click.option("--lan", is_flag=True, help="Also serve your phone on the same network, by a QR code.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.syllabus
@options.kinds
@options.templates
def run_command(
    port: int | None,
    lan: bool,
    no_browser: bool,
    syllabus: Exam | None,
    kinds: Path | None,
    templates: Path | None,
) -> None:
    """Study in the browser: practice, mocks, review, lessons and progress.

    The app runs on this computer, works offline, and shares its history with `srmgen quiz`. The first line
    of output is its address. Ctrl+C stops it.

    \b
    Examples:
      srmgen serve
      srmgen serve --lan
    """
    server = bind_server(port, is_lan=lan)
    with server.socket:
        with open_history(syllabus=syllabus):  # migrates the history, or reports that it is damaged
            url, *other_urls = server.urls
        click.echo(url)
        if lan:
            segno.make_qr(url).terminal(compact=True)
            click.echo("Scan this with a phone on the same network. Anyone with it can use your history.")
            for other_url in other_urls:
                click.echo(f"If the phone cannot connect, try {other_url}")
        click.echo("Every answer is saved as you go. Press Ctrl+C to stop.", err=True)
        if not no_browser:  # a text-mode browser blocks until it exits
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every queued request
        server.run(KindRegistry(kinds, templates))
