"""Terminal I/O for the quiz: rendered text to stdout, and lines from a keyboard or a pipe."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
lazy import asyncio

import click
lazy from prompt_toolkit import PromptSession

from srmgen.answers.formatting.keys import format_input_hint
from srmgen.answers.parsing.limits import MAX_RESPONSE_LENGTH
from srmgen.errors import SrmgenError
from srmgen.figures import Figure
from srmgen.model.part import Part
from srmgen.model.problems import Problem
from srmgen.render.characters import replace_control_characters
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import format_options_markdown, format_part_markdown
from srmgen.render.terminal.capabilities import render_for_stdout, supports_color

_ANSI_DIM, _ANSI_RESET = "\x1b[2m", "\x1b[0m"


class Console:
    """The standard streams. `is_terminal` is whether stdin is a TTY."""

    def __init__(self) -> None:
        self.is_terminal = sys.stdin.isatty()
        # Only these can be opened: the current question's other figures may reveal its key.
        self.displayed_figures: dict[str, Figure] = {}
        self._can_edit = self.is_terminal and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def print_markdown(
        self, markdown: str, figures: Mapping[str, Figure] | None = None, *, blank_line_before: bool = True
    ) -> None:
        """Print `markdown` with its `figures`, after an empty line if `blank_line_before` is set."""
        if markdown.strip():
            self.displayed_figures |= {
                name: figure for name, figure in (figures or {}).items() if f"(figure:{name})" in markdown
            }
            click.echo("\n" * blank_line_before + _render_markdown(markdown, figures))

    def print_note(self, text: str, *, blank_line_before: bool = False) -> None:
        """Print plain `text` dimmed, after an empty line if `blank_line_before` is set."""
        lines = _render_markdown(escape_markdown(text)).splitlines()
        click.echo(
            "\n" * blank_line_before
            + "\n".join(_ANSI_DIM + line + _ANSI_RESET if supports_color() else line for line in lines)
        )

    def print_verdict(self, word: str, color: str, markdown: str) -> None:
        """Print `word` in `color`, followed by `markdown`."""
        text = _render_markdown(f"{word} {markdown}")
        if supports_color():
            text = text.replace(word, click.style(word, fg=color, bold=True), 1)
        click.echo(text)

    def print_warning(self, text: str) -> None:
        """Print plain `text` to stderr."""
        click.echo(replace_control_characters(text), err=True)

    @contextmanager
    def print_error_notes(self) -> Iterator[None]:
        """Print the warnings that the engine attached to an escaping `SrmgenError`, and re-raise it."""
        try:
            yield
        except SrmgenError as error:
            for note in getattr(error, "__notes__", ()):
                self.print_warning(note)
            raise

    def print_question(self, heading: str, problem: Problem) -> None:
        """Print `heading` and the stem of `problem`, and reset `displayed_figures`."""
        self.displayed_figures.clear()
        self.print_markdown(heading)
        self.print_markdown(problem.question, problem.figures)

    def print_part(self, part: Part, figures: Mapping[str, Figure]) -> None:
        """Print the prompt, options and input format of `part`, with its `figures`."""
        options = format_options_markdown(part)
        self.print_markdown(format_part_markdown(part).removesuffix(options), figures)
        if options and "](figure:" not in options:
            click.echo("\n" + "\n".join(line for line in _render_markdown(options).splitlines() if line))
        else:
            self.print_markdown(options, figures)
        self.print_note(format_input_hint(part), blank_line_before=True)

    def read_line(self, prompt: Callable[[], str], on_tick: Callable[[], bool] | None = None) -> str:
        """Read one line after the text that `prompt` returns. Raise EOFError at the end of input.

        The line editor calls `on_tick` every second, and returns an empty line once that returns True.
        """
        if self._can_edit:
            line = self._read_with_editor(prompt, on_tick)
        else:
            click.echo(prompt(), nl=False)
            line = sys.stdin.readline()
            if not self.is_terminal or not line:
                click.echo(_render_markdown(escape_markdown(line[:MAX_RESPONSE_LENGTH])))
            if not line:
                raise EOFError
        # One character past the limit is kept, so that the parser rejects the line.
        return line.strip("\ufeff").strip()[: MAX_RESPONSE_LENGTH + 1].encode(errors="replace").decode()

    def _read_with_editor(self, prompt: Callable[[], str], on_tick: Callable[[], bool] | None) -> str:
        app = self._editor.app

        async def poll_timer() -> None:
            try:
                while on_tick and not on_tick():
                    await asyncio.sleep(1)
                    app.invalidate()
                app.exit(result="")
            except Exception as error:  # re-raised from prompt(); a background task would only log it
                app.exit(exception=error)

        def start_timer() -> None:
            if on_tick:
                app.create_background_task(poll_timer())

        return self._editor.prompt(prompt, pre_run=start_timer)

    @cached_property
    def _editor(self) -> PromptSession[str]:
        """The line editor, created on first use so that its import does not delay the first question."""
        # A cursor position request would delay every prompt on a terminal that does not answer it.
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
        return PromptSession(enable_suspend=True)


def _render_markdown(markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
    try:
        return render_for_stdout(markdown, figures)
    except Exception:  # a renderer bug must not end a timed session, so log it and print the source
        logging.getLogger("srmgen").exception("Terminal rendering failed; printing the Markdown source.")
        return replace_control_characters(markdown)
