import gzip
import os
import shutil
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caulk.formats.errors import FormatError
from caulk.soak.signals import pprof, stacks
from caulk.soak.signals.frames import Ownership
from tests.soak.profiles import message, profile

STACKS = {("bytes.Clone", "main.keep", "main.main"): 4096, ("main.other",): 2**40}

LABELLED = os.environ | {"GODEBUG": "tracebacklabels=1"}
PROGRAM = """
package main

import ("context"; "os"; "runtime"; "runtime/pprof"; "time")

var kept [][]byte

func keep() { kept = append(kept, make([]byte, 1<<20)) }
func wait(up chan int) { up <- 0; time.Sleep(time.Hour) }

func main() {
	runtime.MemProfileRate = 1
	up := make(chan int)
	labels := pprof.Labels("controller", "a]:\\ngoroutine 9 [b} c")
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), labels))
	for i := 0; i < 12; i++ { keep(); go wait(up); <-up }
	runtime.GC()
	for debug, name := range []string{"0", "1", "2"} {
		file, _ := os.Create(name)
		pprof.Lookup("goroutine").WriteTo(file, debug)
	}
	file, _ := os.Create("heap")
	pprof.WriteHeapProfile(file)
}
"""


def read(data):
    return pprof.read_profile(data, source="saved")


def named(found):
    return {tuple(frame.function for frame in stack): n for stack, n in found.stacks.items()}


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("zipped", [True, False])
def test_the_column_is_chosen_by_name(packed, zipped):
    assert named(read(profile(STACKS, packed=packed, zipped=zipped))) == STACKS


@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
def test_it_reads_what_go_writes(tmp_path):
    (tmp_path / "main.go").write_text(PROGRAM)
    subprocess.run(["go", "run", "main.go"], cwd=tmp_path, check=True, env=LABELLED)

    for form in "012":
        assert stacks.by_entry(read((tmp_path / form).read_bytes()).stacks)["main.wait"] == 12
    assert (
        0 < read((tmp_path / "0").read_bytes()).taken < read((tmp_path / "heap").read_bytes()).taken
    )
    assert read((tmp_path / "heap").read_bytes()).allocated >= 12 * 2**20
    starters = {
        by.function for _, by in pprof.creators((tmp_path / "2").read_text(), source="") if by
    }
    assert "main.main" in starters
    blame = stacks.blame(read((tmp_path / "heap").read_bytes()).stacks, "bytes", Ownership())
    assert blame.culprit.startswith("main.keep ")  # though it is inlined
    assert blame.evidence[0].startswith("12 MiB")


@pytest.mark.parametrize("zipped", [True, False])
def test_a_profile_cut_anywhere_is_refused(zipped):
    whole = profile(STACKS, zipped=zipped)
    for length in range(len(whole)):
        with pytest.raises(FormatError, match=r"^saved: cannot read this as a Go profile"):
            read(whole[:length])


def started(number):
    return (
        f"goroutine {number} [sleep]:\ntime.Sleep(0x1)\n\tt.go:3 +0x1\nmain.f()\n\tm.go:5 +0x1\n"
        "created by main.main in goroutine 1\n\tm.go:9 +0x1\n"
    )


MAIN = "goroutine 1 [select]:\nmain.run()\n\tm.go:3 +0x1\nmain.main()\n\tm.go:8 +0x1\n"


def test_a_dump_cut_at_a_line_end_is_refused_unless_that_is_between_goroutines():
    lines = "\n".join([started(7), MAIN, started(8)]).splitlines(keepends=True)
    totals = {}
    for count in range(1, len(lines) + 1):
        try:
            totals[count] = read("".join(lines[:count]).encode()).total
        except FormatError as refusal:
            assert "truncated" in str(refusal)
    assert totals == {13: 2, 14: 2, 21: 3}


@pytest.mark.parametrize(
    "last",
    [
        "goroutine 17 [select, locked to thread]:\nmain.fromC()\n\tm.go:3 +0x1\n",
        "goroutine 5 [sleep]:\nmain.f()\n\tm.go:3\nruntime.runFinalizers()\n\tmfinal.go:9\n",
        started(9) + "\n\n",
    ],
    ids=["called from C", "finalizer", "blank lines"],
)
def test_a_whole_dump_may_end_in_other_ways(last):
    assert read(f"{MAIN}\n{last}".replace("\n", "\r\n").encode()).total == 2


@pytest.mark.parametrize(
    "state",
    [
        "[sleep] {controller: x}:",
        '[sleep, 3 minutes] {controller: x, name: "a b]: {c}"}:',
        '[sleep labels:{"controller": "x"}]:',
        "gp=0xc0 m=nil [sleep]:",
        "gp=0xc0 m=3 mp=0xc8 [sleep] {controller: x}:",
    ],
)
def test_goroutines_are_told_apart_whatever_their_labels(state):
    dump = "\n".join([MAIN, *(started(n).replace("[sleep]:", state) for n in range(2, 53))])
    assert stacks.by_entry(read(dump.encode()).stacks) == {"main.main": 1, "main.f": 51}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[sleep]:", "[sleep] <controller=x>:"),
        ("goroutine 7", "fiber 7"),
        ("\n\t", " at "),
    ],
)
def test_a_goroutine_in_an_unknown_form_is_refused_and_quoted(old, new):
    dump = "\n".join([MAIN, started(7).replace(old, new), started(8)])
    with pytest.raises(FormatError, match=r"7 \[sleep\]"):
        read(dump.encode())
    with pytest.raises(FormatError, match=r"^dump: .* 7 \[sleep\]"):
        pprof.creators(dump, source="dump")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (profile(STACKS)[:-9], "truncated"),
        (b"<html>404</html>", "not protobuf"),
        (b"heap profile: 1: 2 [3: 4] @ heap/5\n", "without ?debug="),
        (b"goroutine profile: total 9\n2 @ 0x1\n#\t0x1\tmain.f+0x1\tm.go:3\n\n", "truncated"),
        (b"goroutine profile: total 2\n2 @ 0x1\n# main.f at m.go:3\n\n", "none of its calls"),
        (profile(STACKS, "cpu"), "'cpu'"),
        (gzip.compress(bytes(pprof.MAX_SIZE + 1), 1), "64 MiB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(FormatError) as refusal:
        read(data)
    assert cause in str(refusal.value)


def test_a_small_profile_cannot_unfold_into_endless_stacks():
    location = message((1, 1), *[(4, message((1, 1)))] * 3000)
    sample = message((1, b"\x01" * 3000), (2, 1))
    parts = [(1, message((1, 1))), (2, sample), (4, location), (5, message((1, 1)))]
    with pytest.raises(FormatError, match="frames"):
        read(message(*parts, (6, b""), (6, b"goroutine")))


SEEDS = [
    profile(STACKS, zipped=False),
    profile(STACKS, packed=False, zipped=False),
    profile(STACKS),
    b"goroutine profile: total 2\n2 @ 0x1\n#\t0x1\tmain.f+0x1\tm.go:3\n\n",
    b"goroutine 1 [sleep]:\nmain.f(0x1)\n\tm.go:3 +0x1\ncreated by m.g in goroutine 1\n\tm.go:9\n",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 250), st.integers(0, 3), st.binary(max_size=11)), max_size=5
)


@settings(max_examples=1500)
@given(st.sampled_from(SEEDS), EDITS)
def test_fuzzing_gives_a_profile_or_a_refusal(seed, edits):
    data = bytearray(seed)
    for at, cut, put in edits:
        data[at : at + cut] = put
    with suppress(FormatError):
        found = read(bytes(data))
        assert found.measure in ("inuse_space", "goroutine")
        assert sum(stacks.by_entry(found.stacks).values()) == found.total
        stacks.blame(found.stacks, "bytes", Ownership())
