"""Seeded random play and faults on three nodes, then an audit of the journal."""

from collections import Counter, deque
from itertools import count
from random import Random
from unittest.mock import patch

from twisted.internet.defer import Deferred, maybeDeferred

from gameserv.cluster.followers import followers_of
from gameserv.store.postgres.connection import Unanswered
from tests.cluster.nodes import ClusterTest, answers, command
from tests.support import memory_cluster
from tests.support.effort import sized
from tests.support.memory_cluster import LEASE
from tests.support.socketio import Client

TICK = 0.05
_THREADS = []
"""Collecting a dead node would wake its coroutines, in the midst of another test."""
LOBBY = {"decks": ["1"], "password": "", "pickLimit": 1, "maxPlayers": 10}
LOBBY |= {"name": "Porch", "maxRounds": 5, "maxPoints": 25}


class Thread:
    """Does its jobs in order, and answers each a little later."""

    def __init__(self, node, random):
        self._clock, self._random, self._jobs = node.clock, random, deque()
        self.stalled_until = 0
        _THREADS.append(self)

    def __call__(self, job):
        self._jobs.append((job, answer := Deferred()))
        if len(self._jobs) == 1:
            self._later(self._run)
        return answer

    def _later(self, action, *arguments):
        wait = self._random.choice([0, 0, 0, 0, 0, 0, TICK])
        wait = max(wait, self.stalled_until - self._clock.seconds())
        self._clock.callLater(wait, action, *arguments)

    def _run(self):
        maybeDeferred(self._jobs[0][0]).addBoth(lambda r: self._later(self._end, r))

    def _end(self, outcome):
        _, answer = self._jobs.popleft()
        if self._jobs:
            self._later(self._run)
        answer.callback(outcome)


class Simulation(ClusterTest):
    settings = (
        *("go.round_seconds=2", "limits.messages_per_second=0"),
        *("limits.rooms_per_minute=0", "bela.pause_seconds=0"),
    )

    def setUp(self):
        self.now, self.renewed, self.undo = 0, {}, []
        self.numbers, self.history = count(1), []
        self.natives, self.requests, self.classics = [], [], []
        begin, renew = memory_cluster.Patient.begin, memory_cluster.Patient.renew

        def noting_begin(leases, *arguments):
            self.renewed[epoch := begin(leases, *arguments)] = self.now
            return epoch

        def noting_renew(leases, epoch, *more):
            if live := renew(leases, epoch, *more):
                self.renewed[epoch] = self.now
            return live

        for name, spy in ("begin", noting_begin), ("renew", noting_renew):
            patcher = patch.object(memory_cluster.Patient, name, spy)
            patcher.start()
            self.addCleanup(patcher.stop)
        super().setUp()

    def simulate(self, seed):
        self.random = random = Random(seed)
        self.tables = dict(
            node.table("tally", 6, goal=10**9, seats=6) for node in self.cluster.nodes
        )
        self.free = [(r, t) for r, tokens in self.tables.items() for t in tokens[1:]]
        self.memory = self.two.create("memory", options={"max_players": 10})
        for node in self.cluster.nodes:
            self.slow_down(node)
        plays = [self.by_socket] * 4 + [self.by_request, self.connect] * 2
        plays += [self.vote, self.sit, self.log_in, self.deal, self.alarm, self.hang_up]
        faults = [self.kill, self.freeze, self.stop, self.stall, self.fail_commits]
        faults += [self.lose_packets, self.lose_store, self.lose_answers]
        for _ in range(300):
            if nodes := self.awake():
                random.choice(plays)(random.choice(nodes))
            if random.random() < 0.03 and len(nodes := self.awake()) > 1:
                fault, node = random.choice(faults), random.choice(nodes)
                self.history.append(
                    (round(self.now, 2), fault.__name__, node.node.epoch)
                )
                fault(node)
            self.tick()
        while self.undo:
            self.tick()
        for _ in range(40):
            self.tick(0.5)
        self.assertEqual(list(self.audit()), [], self.history)

    def tick(self, seconds=TICK):
        self.now += seconds
        for node in self.cluster.nodes:
            node.clock.rightNow += seconds
        for epoch, at in list(self.renewed.items()):
            if self.now >= at + LEASE:
                del self.renewed[epoch]
                query = "UPDATE leases SET expires = now() WHERE epoch = %s"
                self.cluster.db.rows(query, epoch)
        due = [each for each in self.undo if each[0] <= self.now]
        self.undo = [each for each in self.undo if each[0] > self.now]
        for _, action in due:
            action()
        for _ in range(1 if seconds == TICK else 3):
            self.cluster.settle()

    def awake(self):
        return [
            n
            for n in self.cluster.nodes
            if not n.frozen and not n.rooms.leadership.cluster.leaving
        ]

    def slow_down(self, node):
        node.rooms.journal._worker = node.thread = Thread(node, self.random)
        node.node._worker = Thread(node, self.random)
        node.faults = set()

    def soon(self, action, longest=5):
        self.undo.append((self.now + self.random.uniform(0, longest), action))

    # Faults.

    def kill(self, node):
        node.kill()
        self.soon(lambda: self.slow_down(self.node()))

    def stop(self, node):
        stopped = Deferred.fromCoroutine(node.rooms.close())
        stopped.addCallback(lambda _: self.undo.append((0, lambda: self.kill(node))))

    def freeze(self, node):
        ears, channel, held = self.cluster.bus.ears, node.relay.channel, []
        node.frozen, hear, ears[channel] = True, ears[channel], held.append

        def thaw():
            node.frozen, ears[channel] = False, hear
            for packet in held:
                hear(packet)

        self.soon(thaw)

    def stall(self, node):
        node.thread.stalled_until = node.clock.seconds() + self.random.uniform(0, 3)

    def fail_commits(self, node):
        node.store.failing = True
        self.soon(lambda: setattr(node.store, "failing", False), 2)

    def lose_packets(self, node):
        share, bus = self.random.choice([0.3, 1]), self.cluster.bus
        bus.loses = lambda *_: self.random.random() < share
        self.soon(self.mend, 3)

    def lose_store(self, node):
        def away(job):
            return work(_refuse)

        if "away" not in node.faults:
            node.faults.add("away")
            work, node.node._worker = node.node._worker, away
            node.rooms.journal._worker = lambda job: node.thread(
                job if job == node.store.close else _refuse
            )

            def back():
                node.node._worker, node.rooms.journal._worker = work, node.thread
                node.faults.remove("away")

            self.soon(back)

    def lose_answers(self, node):
        db = node.store.db

        def rows(query, *values):
            lost = "append" in query or "take_rooms" in query
            if lost and self.random.random() < 0.3:
                raise Unanswered("lost on the way there")
            found = type(db).rows(db, query, *values)
            if lost and self.random.random() < 0.5:
                raise Unanswered("lost on the way back")
            return found

        db.rows = rows
        self.soon(lambda: vars(db).pop("rows", None))

    # Clients.

    def open(self, node, path):
        """A socket, once its server has had time to accept it; else None."""
        socket = node.socket(path)
        socket.epoch = node.node.epoch
        while socket.status is None and socket.connected and node in self.awake():
            self.tick()
        if socket.status == 101 and node in self.awake():
            return socket
        if node in self.awake():
            self.soon(socket.drop, 0)
        return None

    def connect(self, node):
        if self.free:
            room, token = seat = self.free.pop(self.random.randrange(len(self.free)))
            if socket := self.open(node, f"/api/v1/rooms/{room}/ws"):
                socket.send({"type": "hello", "token": token})
                socket.asked = []
                self.natives.append(socket)
            else:
                self.free.append(seat)

    def by_socket(self, node):
        if mine := [s for s in self.natives if s.server is node and s.connected]:
            socket = self.random.choice(mine)
            socket.asked.append(n := next(self.numbers))
            amount = n if self.random.random() < 0.9 else -n
            socket.send(command(n, {"type": "add", "amount": amount}))

    def post(self, node, what):
        room = self.random.choice(list(self.tables))
        path, token = f"/api/v1/rooms/{room}/commands", self.tables[room][0]
        return node.begin("POST", path, {"command": what}, token)

    def by_request(self, node):
        n = next(self.numbers)
        self.requests.append((n, self.post(node, {"type": "add", "amount": n})))

    def alarm(self, node):
        self.post(node, {"type": "alarm", "seconds": self.random.uniform(0, 6)})

    def classic(self, node, game, path, *messages):
        alike = [s for s in self.classics if s.game == game and self.is_live(s)]
        if len(alike) < 6 and (socket := self.open(node, path)):
            socket.game = game
            self.classics.append(socket)
            socket.send(*messages)

    def vote(self, node):
        self.classic(node, "go", "/go/ws", {"type": "submit move", "move": -1})

    def sit(self, node):
        self.classic(node, "memory", f"/memory/ws?g={self.memory}")

    def log_in(self, node):
        login = {"requestId": 1, "name": f"Guest {next(self.numbers)}"}
        first = not any(s.game == "cardsity" and self.is_live(s) for s in self.classics)
        query = "SELECT max(number) FROM rooms WHERE game = 'cardsity'"
        then = LOBBY if first else {"lobbyId": self.cluster.db.value(query) or 1}
        messages = login | {"color": "#2196F3"}, {"requestId": 2, **then}
        self.classic(node, "cardsity", "/cardsity/", *messages)

    def deal(self, node):
        if sum(s.game == "bela" and self.is_live(s) for s in self.classics) < 3:
            socket = Client(node)
            socket.game, socket.epoch = "bela", node.node.epoch
            socket.name = f"Guest {next(self.numbers)}"
            socket.emit("newUser", socket.name)
            self.classics.append(socket)

    def hang_up(self, node):
        if mine := [s for s in self.natives + self.classics if s in node.connections]:
            self.random.choice(mine).drop()

    def is_live(self, connection):
        return connection.connected and connection.server in self.cluster.nodes

    # The audit.

    def audit(self):
        yield from self.audit_moves()
        yield from self.audit_seats()
        stored = dict(
            self.cluster.db.rows("SELECT room, max(seq) FROM entries GROUP BY 1")
        )
        for _ in range(10):
            self.tick()
        for node in self.cluster.nodes:
            if not node.rooms.healthy:
                yield "unhealthy", node.node.epoch
            for room in node.rooms.cache.all():
                if 0 <= room.committed.seq < stored.get(room.id, 0):
                    yield "behind", room.id
                if (
                    room.committed.seq >= 0
                    and followers_of(room)
                    and not node.leads(room.id)
                ):
                    yield "two writers", room.id
        for room in self.tables:
            clock = [w for w in self.noted(room) if w in ("alarm ring", "Timeout")]
            if clock[-1:] == ["alarm ring"]:
                yield "never rang", room

    def audit_moves(self):
        events = [event for room in self.tables for event in self.events(room)]
        stored = Counter(e.get("amount") for e in events if e.get("what") == "add")
        self.assertGreater(len(stored), 10)
        yield from (("doubled", n) for n, times in stored.items() if times > 1)
        for n, request in self.requests:
            if (answer := request.answer()) and stored[n] != (answer.status == 200):
                yield "answered wrongly", n, answer.status
            elif not answer and self.is_live(request):
                yield "unanswered", n
        for socket in self.natives:
            told = [a if type(a) is tuple else (a, None) for a in answers(socket)]
            told = [(n, code) for n, code in told if n is not None]
            for n, code in told:
                if stored[n] != (code is None):
                    yield "answered wrongly", n, code
            ids = [n for n, _ in told]
            if ids != socket.asked[: None if self.is_live(socket) else len(ids)]:
                yield "unanswered or out of order", socket.asked, ids

    def audit_seats(self):
        query = "SELECT id, game FROM rooms WHERE game <> 'tally'"
        seats, sitting, kept, names = Counter(), Counter(), Counter(), set()
        for id, _ in self.cluster.db.rows(query):
            self.awake()[0].begin("GET", f"/api/v1/rooms/{id}")
            self.tick(0.5)
        for _ in range(14):
            self.tick(0.5)
        for id, game in self.cluster.db.rows(query):
            kinds = Counter(event["type"] for event in self.events(id))
            seats[game] += kinds["room.player_joined"] - kinds["room.player_left"]
            if game == "bela" and kinds["room.match_started"]:
                names.add(game)
        for socket in self.classics:
            heard, node = socket.take(), socket.server
            steady = node in self.cluster.nodes and node.node.epoch == socket.epoch
            seated = {
                "go": any(m.get("accepted") for m in heard),
                "memory": bool(heard),
                "cardsity": any(
                    m.get("requestId") == 2 and m.get("success") for m in heard
                ),
                "bela": any(
                    name == "updateUsernames"
                    for name, _ in getattr(socket, "events", ())
                ),
            }[socket.game]
            why = socket._client.close_rcvd
            if steady and why and "removed" in why.reason:
                yield "wrongly unseated", socket.game
            elif self.is_live(socket) and seated:
                sitting[socket.game] += 1
                kept[socket.game] += steady
        for game in seats.keys() - names:
            if seats[game] > sitting[game]:
                yield "ghosts", game, seats[game], sitting[game]
            elif seats[game] < kept[game]:
                yield "seatless", game, seats[game], kept[game]


def _refuse():
    raise memory_cluster.StoreError("the connection is refused")


for _seed in range(sized(3, 100)):
    setattr(Simulation, f"test_seed_{_seed:03}", lambda s, n=_seed: s.simulate(n))
