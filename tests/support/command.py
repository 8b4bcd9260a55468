"""The `gameserv` command, run in this process and in a folder of its own."""

import tempfile
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from io import BytesIO, StringIO, TextIOWrapper

from twisted.trial.unittest import SynchronousTestCase

from gameserv import cli


class CommandTest(SynchronousTestCase):
    def setUp(self):
        stack = ExitStack()
        self.addCleanup(stack.close)
        stack.enter_context(chdir(stack.enter_context(tempfile.TemporaryDirectory())))

    def command(self, line, status=0):
        """What it prints, to a terminal that knows ASCII alone."""
        out, errors = TextIOWrapper(BytesIO(), "ascii"), StringIO()
        with redirect_stdout(out), redirect_stderr(errors):
            returned = cli.main(line.split())
        printed = out.buffer.getvalue().decode() + errors.getvalue()
        self.assertEqual(returned, status, printed)
        return printed
