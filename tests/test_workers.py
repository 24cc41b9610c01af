"""Each runs in a process of its own, since one with threads does not fork."""

import signal
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

START = """\
import os, signal, time
from mkdocs_wikibrain.workers.background import Background
from mkdocs_wikibrain.workers.batches import in_batches
os.sched_getaffinity = lambda _: {0, 1, 2}
parent, items = os.getpid(), list(range(2000))
def joined(work):
    return [each for batch in in_batches("", work, items) for each in batch]
def in_background(*jobs):
    background = Background()
    results = [background.add(job) for job in jobs]
    background.start()
    return results
"""


def run(script):
    """This returns only when no worker is left, since each holds the output open."""
    command = [sys.executable, "-c", START + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, start_new_session=True)
    return done.returncode, done.stdout + done.stderr


def test_the_workers_do_the_work_and_it_comes_in_order():
    script = "print(joined(list) == items, len(set(joined(lambda batch: [os.getpid()])) - {parent}))"
    assert run(script) == (0, "True 3\n")


def test_a_background_result_can_be_asked_for_in_any_order_and_before_the_later_jobs_end():
    script = """
        first, second, _ = in_background(os.getpid, lambda: "second", lambda: os.read(never_written, 1))
        print(second(), first() == first() != parent, flush=True)
        os.killpg(parent, signal.SIGKILL)
    """
    assert run("        never_written, _ = os.pipe()" + script) == (-signal.SIGKILL, "second True\n")


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), signal.SIGKILL)", "raise MemoryError"])
def test_a_dead_workers_share_is_done_by_the_parent(mishap):
    script = f"""
        def work(batch):
            if os.getpid() != parent and 1000 in batch:
                {mishap}
            return [str(each) * 1000 for each in batch]
        print(joined(work) == work(items), in_background(lambda: work([1000]))[0]() == work([1000]))
    """
    assert run(script) == (0, "True True\n")


def test_the_work_is_done_where_no_process_can_be_started():
    script = """
        def refuse():
            raise BlockingIOError
        os.fork = refuse
        print(joined(list) == items, in_background(lambda: 7)[0]())
    """
    assert run(script) == (0, "True 7\n")


WORK = """\
import os, signal
def note_process(batch):
    print("noise")
    return [(each, os.getpid()) for each in batch]
def die_once(batch):
    if 400 in batch and os.getpid() != int(os.environ["PARENT"]):
        os.kill(os.getpid(), signal.SIGKILL)
    return note_process(batch)
"""


@pytest.mark.parametrize(
    ("setup", "work", "helpers", "in_parent"),
    [
        ("", "note_process", 3, 0),
        ("sys.platform, os.cpu_count = 'darwin', lambda: 2", "note_process", 2, 0),
        ("", "die_once", 2, 600),
        ("sys.executable = '/missing/python'", "note_process", 0, 2000),
        ("sys.frozen = True", "note_process", 0, 2000),
    ],
)
def test_standalone_work_is_spread_where_a_fork_is_unsafe(tmp_path, setup, work, helpers, in_parent):
    (tmp_path / "work.py").write_text(WORK)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/pickle.py").write_text("raise SystemExit")
    script = f"""
        import pickle, subprocess, sys, threading
        sys.path.append({str(tmp_path)!r})
        import work
        os.chdir({str(tmp_path / "folder")!r})
        os.environ["PARENT"], os.fork = str(parent), None
        threading.Thread(target=time.sleep, args=[600], daemon=True).start()
        {setup}
        done, processes = zip(*sum(in_batches("", work.{work}, items, is_standalone=True), []))
        print(list(done) == items, len(set(processes) - {{parent}}), processes.count(parent))
    """
    assert run(script) == (0, "noise\n" * (in_parent // 200) + f"True {helpers} {in_parent}\n")


def test_an_error_in_the_work_is_raised_once():
    status, output = run("joined(lambda batch: [1 / (each - 1000) for each in batch])")
    assert (status, output.count("Traceback"), output.count("ZeroDivisionError")) == (1, 1, 1)


def test_no_worker_outlives_a_killed_parent():
    script = """
        for _ in in_batches("", lambda batch: bytes(1_000_000), items):
            os.kill(parent, signal.SIGKILL)
    """
    assert run(script) == (-signal.SIGKILL, "")


def test_ctrl_c_ends_the_workers_quietly():
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            for _ in in_batches("", lambda batch: 0 in batch or time.sleep(600), items):
                os.killpg(parent, signal.SIGINT)
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run(script) == (0, "stopped\n")
