"""A worker process: it does the pool's jobs, one at a time."""

import faulthandler
import os
import pickle
import signal
from queue import SimpleQueue
from threading import Thread

from gameserv.engine.errors import Refusal
from gameserv.workers import jobs

NICENESS = 10


def main() -> None:
    # A group of its own, so that whatever a job starts is killed with the worker.
    os.setpgid(0, 0)
    os.nice(NICENESS)
    for fd in jobs.JOBS_FD, jobs.ANSWERS_FD, jobs.STACKS_FD:
        os.set_inheritable(fd, False)
    faulthandler.enable(jobs.STACKS_FD, all_threads=False)
    # Unlike a handler in Python, this also ends a loop inside C code.
    signal.signal(jobs.GIVE_UP, signal.SIG_DFL)
    faulthandler.register(jobs.GIVE_UP, jobs.STACKS_FD, chain=True)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_receive, args=[inbox], daemon=True).start()
    with open(jobs.ANSWERS_FD, "wb") as answers:

        def send(answer: bytes) -> None:
            answers.write(jobs.ANSWER_HEADER.pack(len(answer)) + answer)
            answers.flush()

        while True:
            pickled = inbox.get()
            try:
                job = pickle.loads(pickled)
            except Exception as error:
                send(pickle.dumps(jobs.Fault.of(error, jobs.JobUnsendable)))
                continue
            try:
                if hasattr(job, "warm_up"):
                    job.warm_up()
            except Exception as error:
                send(pickle.dumps(jobs.Fault.of(error)))
                continue
            send(b"")
            try:
                answer = pickle.dumps(job())
            except Refusal as refusal:
                answer = pickle.dumps(
                    jobs.Refused(refusal.code, refusal.message, refusal.details)
                )
            except BaseException as error:
                answer = pickle.dumps(jobs.Fault.of(error))
            send(answer)


def _receive(inbox: SimpleQueue[bytes]) -> None:
    """Read jobs until the pipe closes, as it does however the server ends."""
    try:
        with open(jobs.JOBS_FD, "rb") as pipe:
            while header := pipe.read(jobs.JOB_HEADER.size):
                inbox.put(pipe.read(*jobs.JOB_HEADER.unpack(header)))
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
