// Players of Bela on the real socket.io-client. Like the original page they know no
// rules: they try their cards until one is accepted.
//
//   node bela.js '{"url": ..., "until": EVENT, "players": [{name, client, transports}]}'
//
// With "room" they speak the rooms dialect. Once all have heard the event `until`, or
// in that dialect a winner, it prints what each has heard and over which transport.
"use strict";

const { url, until, room, players } = JSON.parse(process.argv[2]);

const RANKS = "789XJQKA";
const RETRY_MILLISECONDS = 50;

function runIn(hand) {
  for (const card of hand) {
    const from = RANKS.indexOf(card[1]);
    const run = [...RANKS.slice(from, from + 3)].map((rank) => card[0] + rank);
    if (run.length === 3 && run.every((each) => hand.includes(each))) return run;
  }
  return [];
}

function speakClassic(socket, name, hear) {
  let hand = [];
  let tries = 0;
  const tryCard = () => socket.emit("cardPlayed", hand[tries++ % hand.length]);
  const replies = {
    hand: (data) => (hand = data.hand),
    updateUsernames() {},
    callTrump({ username, lastCall }) {
      if (username === name) socket.emit("calledTrump", lastCall ? hand[0][0] : "");
    },
    setTrump() {},
    callScale: (who) => who === name && socket.emit("calledScale", runIn(hand)),
    announceScale() {},
    showScales() {},
    callBela: ({ card }) => socket.emit("calledBela", { card, called: true }),
    gamePoints() {},
    matchPoints() {},
    playCard: (who) => who === name && tryCard(),
    moveNotAllowed: tryCard,
    acceptCard() {},
    fail() {},
    endMatch: () => socket.emit("userLeaves", name),
    killMatch() {},
  };
  for (const [event, reply] of Object.entries(replies)) {
    socket.on(event, (data) => {
      hear(event, data, event === until);
      reply(data);
    });
  }
  socket.emit("newUser", name);
}

function speakRooms(socket, name, hear) {
  let hand = [];
  let tries = 0;
  const send = (action, fields) => socket.emit("clientMessage", { action, ...fields });
  const tryCard = () => send("PLAYED_CARD", { card: hand[tries++ % hand.length] });
  const replies = {
    ARRANGE_USERS: ({ users }) => send("REORDER_PLAYERS", { usernames: users.reverse() }),
    SET_HAND(message) {
      hand = message.hand.map((card) => card.sign);
      if (hand.length === 12) send("DISCARDED", { cards: hand.slice(-2) });
    },
    CALL_TRUMP: ({ lastCall }) => send("CALLED_TRUMP", { trump: lastCall ? hand[0][0] : "" }),
    CALL_SCALE: () => send("CALLED_SCALE", { cards: runIn(hand) }),
    CALL_BELA: ({ card }) => send("CALLED_BELA", { card, called: true }),
    PLAY_CARD: tryCard,
    INFO: ({ message }) => message === "REKA SAN NE MOŽE!" && tryCard(),
  };
  socket.on("serverMessage", (message) => {
    hear(message.action, message, /je pobijedio!$/.test(message.message));
    if ((message.username ?? name) === name) replies[message.action]?.(message);
  });
  send("JOIN_ROOM", { username: name, roomId: room, roomCapacity: players.length });
}

function play({ name, client, transports }) {
  const heard = [];
  return new Promise((finish) => {
    // A lost connection is answered as a user would: by loading the page again.
    function loadPage() {
      const options = { transports, forceNew: true, reconnection: false };
      const socket = require(`client${client}`)(url, options);
      const hear = (event, data, isLast) => {
        heard.push([event, data]);
        const transport = socket.io.engine.transport.name;
        if (isLast) finish({ name, transport, heard: [...heard] });
      };
      socket.on("connect", () => (room ? speakRooms : speakClassic)(socket, name, hear));
      for (const loss of ["connect_error", "disconnect"]) {
        socket.on(loss, () => {
          socket.off().close();
          setTimeout(loadPage, RETRY_MILLISECONDS);
        });
      }
    }
    loadPage();
  });
}

Promise.all(players.map(play)).then((reports) => {
  process.stdout.write(JSON.stringify(reports), () => process.exit(0));
});
