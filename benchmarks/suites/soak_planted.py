"""Whether `caulk soak` finds each leak that is planted in the specimens, and names its culprit."""

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.harness.checks import expect
from benchmarks.harness.figures import Figure
from benchmarks.harness.scale import Scale
from benchmarks.harness.soaking import soak, soak_all
from benchmarks.specimens import planted
from benchmarks.specimens.lessons import every_lesson

# Those of a group are planted together, and the soak is told nothing of them. Two leaks of one
# signal in one phase would be one finding, so they are kept apart.
GROUPS = [
    ["heap", "remote-cache", "unfiltered", "random-child", "swelling", "discovery", "finalizer"],
    ["task", "series", "connection", "subprocess", "orphan", "remote-watch", "crd-watch"],
    ["update"],
]
NEED_A_DEFAULT_RUN = {"heap", "remote-cache", "unfiltered"}


async def measure(scale: Scale) -> AsyncIterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, planted.backend() as backend:
        commands = {"go": planted.build_go(Path(folder)), "python": planted.PYTHON}
        expect(bool(commands["go"]), True, "whether Go is installed")
        runs = {
            f"{language} {number}": [
                *([] if NEED_A_DEFAULT_RUN.intersection(group) else ["--quick"]),
                *(*planted.FILES, "--", *command, f"--backend={backend}", *planted.switches(group)),
            ]
            for number, group in enumerate(GROUPS)
            for language, command in commands.items()
        }
        # One at a time: a busy machine stretches the rounds, which helps a slow leak to show.
        reports = {name: await soak(name, arguments) for name, arguments in runs.items()}
    for language in commands:
        answers = planted.answers(language, backend)
        expect({leak for group in GROUPS for leak in group}, set(answers), "the leaks planted")
        missed = [
            leak
            for number, group in enumerate(GROUPS)
            for leak in group
            if not answers[leak].among(reports[f"{language} {number}"]["findings"])
        ]
        yield Figure(
            f"Leaks planted in {language.title()}: found, with the right culprit",
            len(answers) - len(missed),
            at_least=len(answers),
            note=f"Missed {', '.join(missed)}" if missed else "",
        )


async def measure_lessons(scale: Scale) -> AsyncIterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        # With Go's cache filled, a lesson's `go run` starts before the soak gives it up.
        expect(bool(planted.build_go(Path(folder))), True, "whether Go is installed")
    lessons = every_lesson()
    reports = await soak_all({lesson.name: lesson.arguments for lesson in lessons})
    wrong = [
        lesson.name
        for lesson in lessons
        if reports[lesson.name]["verdict"] != lesson.verdict
        or not lesson.shown(reports[lesson.name])
    ]
    yield Figure(
        "Specimens that imitate real operators: judged rightly",
        len(lessons) - len(wrong),
        at_least=len(lessons),
        note=f"Wrong: {', '.join(wrong)}" if wrong else "",
    )
