"""Posts to receivers on loopback."""

import time
from email.utils import formatdate

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from gameserv.net.http import outgoing
from tests.support.receivers import Receiver


class Posting(TestCase):
    async def post(self, url):
        poster = outgoing.Poster(reactor)
        return await poster.post(url, {}, b"", lambda address: address.is_loopback)

    async def test_the_next_address_is_tried_if_one_refuses(self):
        port = Receiver(self, 204).port
        # The receiver listens on the second only.
        found = [(0, 0, 0, "", (each, port)) for each in ("127.0.0.2", "127.0.0.1")]
        self.patch(outgoing, "getaddrinfo", lambda *question: found)
        self.assertEqual((await self.post(f"http://two.test:{port}/")).status, 204)

    async def test_retry_after_is_read_as_seconds_or_as_a_date(self):
        date = formatdate(time.time() + 600, usegmt=True)
        for header, seconds in ("120", 120), (date, 600), ("soon", 0):
            answer = await self.post(Receiver(self, 503, retry_after=header).url)
            self.assertApproximates(answer.retry_after, seconds, 60)
