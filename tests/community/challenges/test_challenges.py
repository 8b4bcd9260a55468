"""Challenges are plain `POST /rooms` with `seats`."""

from functools import partial

from tests.support.memory import ServerTest
from tests.support.people import Person
from tests.support.receivers import Subscriber


class ChallengeTest(ServerTest):
    settings = ("expiry.challenge_hours=0.05",)

    def setUp(self):
        super().setUp()
        self.ana, self.bo = Person(self.server), Person(self.server, "Bo")

    def body(self, *people, **fields):
        seats = [each.id for each in people or (self.ana, self.bo)]
        return {"game": "go", "options": {"duel": True}, "seats": seats, **fields}

    def try_send(self, *people, **fields):
        return self.ana.call("POST", "rooms", self.body(*people, **fields))

    def send(self, *people, **fields):
        room = self.try_send(*people, **fields).json["id"]
        self.token = self.ana.join(room)
        return room

    def statuses(self):
        return [each["status"] for each in self.ana.get("me")["challenges"]]

    def invitations(self):
        return self.bo.get("me")["invitations"]

    def assertGone(self, room):
        self.assertEqual(self.invitations(), [])
        self.assertProblem(self.bo.try_join(room), 404, "no_such_room")


class Answers(ChallengeTest):
    def test_joining_accepts_it_for_good(self):
        room = self.send(rated=True)
        (invitation,) = self.invitations()
        self.assertEqual(
            invitation["challenge"],
            {
                "by": {"id": self.ana.id, "name": "Ana", "bot": False},
                "rated": True,
                "expires": self.server.store.wall_clock() + 180,
            },
        )
        self.bo.join(room)
        self.assertEqual(self.statuses(), ["accepted"])
        self.assertEqual(self.ana.call("DELETE", f"me/challenges/{room}").status, 404)
        self.assertEqual(self.bo.call("DELETE", f"me/invitations/{room}").status, 404)
        self.server.advance(200)
        self.assertEqual(self.server.state(room)["status"], "playing")

    def test_declining_closes_the_room_and_tells_the_sender(self):
        room = self.send()
        socket = self.server.hello(room, self.token)
        path = f"me/invitations/{room}?reason=Not%20now"
        self.assertEqual(Person(self.server).call("DELETE", path).status, 404)
        self.assertEqual(self.bo.call("DELETE", path).status, 200)
        self.assertEqual(socket.take()[-1]["detail"], "The challenge was declined.")
        (sent,) = self.ana.get("me")["challenges"]
        self.assertEqual((sent["status"], sent["reason"]), ("declined", "Not now"))
        self.assertGone(room)

    def test_the_others_still_play_if_one_of_three_declines(self):
        cy = Person(self.server, "Cy")
        room = self.send(self.ana, self.bo, cy, game="memory", options={})
        cy.call("DELETE", f"me/invitations/{room}")
        self.bo.join(room)
        self.assertEqual(self.server.state(room)["status"], "playing")

    def test_only_the_sender_withdraws_it(self):
        room = self.send()
        self.assertEqual(self.bo.call("DELETE", f"me/challenges/{room}").status, 404)
        self.assertEqual(self.ana.call("DELETE", f"me/challenges/{room}").status, 200)
        self.assertEqual(self.statuses(), ["withdrawn"])
        self.assertGone(room)

    def test_leaving_the_room_withdraws_it(self):
        room = self.send()
        self.server.remove(room, self.token, 0)
        self.server.advance(10)
        self.assertEqual(self.statuses(), ["withdrawn"])
        self.assertGone(room)

    def test_it_expires_even_while_the_sender_waits(self):
        room = self.send()
        self.server.hello(room, self.token)
        self.server.advance(170)
        self.assertEqual(self.statuses(), ["open"])
        self.server.advance(25)
        self.assertEqual(self.statuses(), ["expired"])
        self.assertGone(room)

    def test_erasing_either_person_ends_it_and_leaves_no_trace(self):
        for leaver in "ana", "bo":
            self.setUp()
            room, person = self.send(), getattr(self, leaver)
            self.ana.call("POST", "me/blocks", {"person": Person(self.server).id})
            person.call("DELETE", "me")
            self.assertEqual(self.server.try_join(room).status, 404)
            for table in "challenges", "blocks":
                rows = self.server.store.sql(f"SELECT * FROM {table}")
                self.assertNotIn(person.id, str(rows))


class Alerts(ChallengeTest):
    def setUp(self):
        super().setUp()
        self.subscriber = Subscriber("https://push.example/abc")
        self.bo.call("POST", "me/push", self.subscriber.json)

    def test_a_repeated_request_alerts_once(self):
        room = self.send(key="k" * 16)
        self.assertEqual(self.send(key="k" * 16), room)
        self.server.advance(3)
        ((_, _, body),) = self.server.poster.posts
        alert = self.subscriber.read(body)
        self.assertEqual((alert["room"], alert["title"]), (room, "Ana · Go"))

    def test_a_sender_with_no_key_rings_nobody(self):
        self.server.request("POST", "/api/v1/rooms", self.body())
        self.server.advance(3)
        self.assertEqual(self.server.poster.posts, [])


class Floods(ChallengeTest):
    def test_withdrawing_makes_no_space_for_an_hour(self):
        for _ in range(5):
            self.ana.call("DELETE", f"me/challenges/{self.send()}")
        self.assertProblem(self.try_send(), 429, "too_many_challenges")
        self.assertEqual(self.try_send(self.ana, Person(self.server)).status, 201)
        self.server.clock.advance(3601)
        self.assertEqual(self.try_send().status, 201)

    def test_accepted_ones_do_not_count(self):
        for _ in range(11):
            self.bo.join(self.send())
        self.assertEqual(self.statuses(), ["accepted"] * 11)

    def test_requests_that_arrive_together_and_hang_up_count_too(self):
        post = partial(self.server.begin, "POST", "/api/v1/rooms", self.body())
        self.server.disk.held = True
        waiting = [post() for _ in range(15)]
        while waiting:  # each hangs up at a later step
            self.server.disk.step()
            waiting.pop(0).drop()
        self.server.disk.release()
        self.server.disk.held = True
        waiting = [post() for _ in range(15)]
        self.server.disk.release()
        self.server.advance(1)
        self.assertEqual(waiting[-1].answer().status, 429)
        self.assertEqual(len(self.invitations()), 10)

    def test_new_people_from_one_address_share_a_limit(self):
        for _ in range(10):
            self.ana = Person(self.server)
            self.send()
        self.assertProblem(self.try_send(), 429, "too_many_challenges")
        self.ana = Person(self.server, address="10.0.0.2")
        self.assertEqual(self.try_send().status, 201)


class Blocks(ChallengeTest):
    def test_a_block_declines_now_and_refuses_from_then_on(self):
        room = self.send()
        self.bo.call("POST", "me/blocks", {"person": self.ana.id})
        self.assertGone(room)
        self.assertEqual(self.bo.get("me/blocks")["blocked"][0]["name"], "Ana")
        for answer in (
            self.try_send(),
            self.try_send(self.bo),
            self.server.request("POST", "/api/v1/rooms", self.body()),
        ):
            self.assertProblem(answer, 403, "blocked")
        self.bo.call("DELETE", f"me/blocks/{self.ana.id}")
        self.assertEqual(self.try_send().status, 201)

    def test_only_another_person_can_be_blocked(self):
        for id, status in (self.bo.id, 422), ("nobody", 404):
            answer = self.bo.call("POST", "me/blocks", {"person": id})
            self.assertEqual(answer.status, status)
