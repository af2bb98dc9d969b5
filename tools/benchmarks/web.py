"""Time the pages of the study app: python -m tools.benchmarks.web [ANSWERS]

Requests go to the WSGI application in this process, so the times exclude the network and the browser.
"""

import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict

from srmgen.catalog.lessons import list_lesson_topics, load_outline
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.study.history.store import open_history
from srmgen.study.practice import PracticeSession
from srmgen.web.app import create_app
from srmgen.web.warm_up import warm_up
from tools.benchmarks.study import fill_history

RUN_COUNT = 15
MOCK_COUNT = 5
STATIC_URLS = (
    *("/", "/progress", "/practice", "/mock", "/learn", "/learn/slr", "/print"),
    *("/review", "/review?page=1000", "/review?filter=missed", "/review?filter=flagged"),
    *("/review?filter=mistake", "/review?topic=slr", "/tools/tables", "/tools/formulas?name=glm"),
)


def add_question_records():
    """Give each answer in the history its own question, as a practice session would."""
    with open_history() as history, history.begin_transaction():
        history._execute_query(
            "INSERT INTO questions (id, timestamp, kind, level, code, title, number, outcome)"
            " SELECT id, at, kind, level, code, kind, 1, iif(credit, 'correct', 'missed') FROM answers"
        )
        history._execute_query("UPDATE answers SET question_id = id")


def main(answer_count):
    """Print the timings of each page for a history of `answer_count` answers."""
    fill_history(answer_count)
    add_question_records()
    warm_up(BUNDLED_REGISTRY)  # as the server does when it starts
    client, timings = create_app().test_client(), defaultdict(list)

    def measure_request(name, url, form=None):
        """Time `url` and its redirect, as a POST if there is a `form`. Return the final path."""
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        response = client.open(
            url, method="GET" if form is None else "POST", data=form, follow_redirects=True
        )
        timings[name].append((time.perf_counter() - wall_start, time.process_time() - cpu_start))
        assert response.status_code == 200, (url, response.status_code)
        return response.request.path

    for _ in range(MOCK_COUNT):
        mock_url = measure_request("mock: create 35 questions", "/mock", {})
    practice_url = measure_request("practice: start", "/practice", {"count": RUN_COUNT + 1})
    client.post(mock_url, data={"command": "resume"})
    for index, topic in enumerate(list_lesson_topics(BUNDLED_REGISTRY)[:RUN_COUNT]):
        for url in STATIC_URLS:
            measure_request(url, url)
        with open_history(check_integrity=False) as history:
            session = PracticeSession.load(int(practice_url.rpartition("/")[2]), history, time)
        form = {"step": session.step, "response": "A" if session.current_question.part.options else "1.25"}
        measure_request("practice: interpretation", f"{practice_url}/interpretation", form)
        measure_request("practice: feedback", practice_url, form)
        measure_request(
            "practice: next question", practice_url, {"step": session.step + 1, "command": "next"}
        )
        measure_request("review: one question", f"/review/{session.question_id}")
        measure_request(
            "mock: save and next", f"{mock_url}/parts/{index}", {"response": "A", "target": index + 1}
        )
        section_url = f"/learn/{topic}/{load_outline(topic, BUNDLED_REGISTRY).sections[0].id}"
        measure_request("lesson section: first view", section_url)
        measure_request("lesson section: later view", section_url)
        measure_request("calculator", "/tools/calculator", {"expression": f"sqrt({index})"})
    measure_request("mock: submit", mock_url, {"command": "submit"})
    for number in range(1, RUN_COUNT + 1):
        measure_request("mock: results", mock_url)
        measure_request("mock: one solution", f"{mock_url}/questions/{number}")

    print(f"{answer_count:,} answers on record. Milliseconds: median by the clock, median CPU, worst CPU")
    for name, samples in timings.items():
        wall_times, cpu_times = zip(*samples, strict=True)
        columns = (statistics.median(wall_times), statistics.median(cpu_times), max(cpu_times))
        print(f"  {name:30}" + "".join(f"{1000 * seconds:7.0f}" for seconds in columns))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as history_directory:
        os.environ["SRMGEN_HOME"] = history_directory
        main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
