import json

from hypothesis import example, given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.cardsity.decks import cells, json_format, table_format
from gameserv.games.cardsity.decks.markup import escaped_deck
from gameserv.games.cardsity.model import Deck, Prompt
from tests.games.cardsity.files import read_deck
from tests.support.seeded import seeded

PROMPTS = (Prompt("First ____, then ____.", 2), Prompt("What's in the café?", 1))
CARDS = ("A damp sock.", 'A "free" crêpe; or two, even.')
DECK = Deck("party", PROMPTS, CARDS)

CSV = """type,text,blanks
black,"First ____, then ____.",2
black,What's in the café?,1
white,A damp sock.,
white,"A ""free"" crêpe; or two, even.",
"""
LINES = """First ____, then ____.
What's in the café?
A damp sock.
A "free" crêpe; or two, even.
"""
FILES = {
    "party.csv": [
        CSV,
        CSV.replace("type,text,blanks", " Colour ,CARD TEXT,Pick"),
        CSV.replace("type,text,blanks\n", ""),
        CSV.replace("type,text", "type,wording"),
        CSV.replace(",2\n", ",2.0\n").replace(",\n", ",NaN\n"),
        CSV.replace("white,A damp", "type,text,blanks\nWhite,A damp"),
        "sep=,\n" + CSV,
        f"Our deck, 2nd try,\n,,\n{CSV},,\n\n",
        f"```csv\n{CSV}```\n",
        """Notes;Questions;Answers
        ;First ____, then ____.;A damp sock.
        new;What's in the café?;"A ""free"" crêpe; or two, even."
        """,
        """Our deck,
        Text,
        "First ____, then ____.",
        What's in the café?,
        A damp sock.,
        "A ""free"" crêpe; or two, even.",
        """,
    ],
    "party.tsv": [
        "First _, then _.\tprompt\nWhat's in the café?\tprompt\n"
        'A damp sock.\tanswer\nA "free" crêpe; or two, even.\tanswer\n'
    ],
    "party.txt": [
        LINES,
        CSV,
        LINES.replace("____", "_").replace("é", "e\u0301").replace(" d", "\xa0 d"),
        "# Our deck\n" + LINES + "A damp sock.\n",
        "Our deck\n\nBlack cards:\n" + LINES.replace("A damp", "[WHITE]\nA damp"),
    ],
    "other.json": [
        json.dumps(json_format.write(7, DECK), ensure_ascii=False, indent=1),
        json.dumps(
            {
                "Name": "party",
                "black": [{"text": "First _, then _.", "pick": 2}, PROMPTS[1].text],
                "white": [CARDS[0], {"text": CARDS[1], "pack": 0}],
            }
        ),
        json.dumps([json_format.write(7, DECK)]),
    ],
}


def curly(text):
    pieces = text.replace("'", "’").split('"')
    marks = ["", *("“”"[n % 2] for n in range(len(pieces) - 1))]
    return "".join(mark + piece for mark, piece in zip(marks, pieces, strict=True))


def ways_to_save(text):
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32":
        for end in "\n", "\r\n", "\r":
            yield text.replace("\n", end).encode(encoding)
    yield text.rstrip("\n").encode()
    if "\u0301" not in text:
        yield text.encode("cp1252")


class Reading(SynchronousTestCase):
    def test_what_may_be_a_card_is_never_dropped_as_a_title_or_a_heading(self):
        for name, text, line in [
            ("a.csv", "Who did it?\nAnswers\nA cat", 1),
            ("a.txt", "A sock\nA cat\nBlack\nWhy ____?\nWhite\nA dog", 1),
            ("a.txt", "Why ____?\nA sock\nQuestions\nA cat", 3),
        ]:
            error = self.assertRaises(Refusal, read_deck, text.encode(), name)
            self.assertIn(f"line {line}", error.message.lower())

    def test_every_format_gives_the_same_deck_however_it_was_saved(self):
        for name, texts in FILES.items():
            for data in (data for text in texts for data in ways_to_save(text)):
                self.assertEqual(read_deck(data, name), DECK, data)

    def test_the_content_tells_the_format(self):
        for text in CSV, LINES, FILES["other.json"][0]:
            self.assertEqual(read_deck(text.encode(), name="party"), DECK)

    def test_curly_quotes_in_cards_and_around_them(self):
        for text in CSV, LINES, FILES["other.json"][0]:
            self.assertEqual(read_deck(curly(text).encode("cp1252"), "party"), DECK)
        deck = read_deck("type,text\nwhite,“Hi”\nwhite,“Bye” he said".encode())
        self.assertEqual(deck.cards, ('"Hi"', '"Bye" he said'))

    def test_a_sheet_full_of_empty_rows(self):
        self.assertEqual(read_deck((CSV + ",,\n" * 2**20).encode(), "party"), DECK)

    def test_tsv_that_quotes_nothing(self):
        deck = read_deck(b'type\ttext\nwhite\t"Hello," she said.\nwhite\t"a ""b"""')
        self.assertEqual(deck.cards, ('"Hello," she said.', 'a "b"'))

    def test_cards_that_look_like_something_else(self):
        cards = ("A sock.", "Black, white.", "Questions.", "snake_case", "^_^", "a;")
        for name in "a.txt", "a.csv":
            self.assertEqual(read_deck("\n".join(cards).encode(), name).cards, cards)

    def test_what_counts_as_a_blank(self):
        black = [
            {"text": "Name three.", "pick": 3},
            {"text": "_ing is my_thing.", "pick": "1"},
            {"text": "我喜欢_和_。", "pick": 2},
            {"text": "Type _ for ______.", "blanks": 1},
        ]
        expected = (
            Prompt("Name three.", 3),
            Prompt("____ing is my_thing.", 1),
            Prompt("我喜欢____和____。", 2),
            Prompt("Type _ for ______.", 1),
        )
        self.assertEqual(
            read_deck(json.dumps({"black": black}).encode()).prompts, expected
        )

    def test_a_bad_file_is_refused_with_its_line_and_cause(self):
        many = "".join(f"Card {n}\n" for n in range(50_001))
        for name, data, message in [
            ("csv", "type,text\nwhite,a\ngreen,b", "line 3: the type 'green'"),
            ("csv", "blak,a\nblack,b\nwhite,c", "line 1: the type 'blak'"),
            ("csv", "type,text\n\n,b", "line 3: this card has no type"),
            ("csv", "type,text\nwhite,a, b", "line 2: 3 cells for 2 columns"),
            ("csv", "type,text,pick\nwhite,a, b", "line 2: 'b' is not a whole number"),
            ("csv", "type,text,pick\nblack,a,11", "over 10 cards: 1. First: line 2"),
            ("csv", 'type,text\nwhite,"a\nwhite,b', "line 2: a cell that begins"),
            ("csv", "type,text\nwhite," + "x" * 200_000, "line 2: a cell here is far"),
            ("csv", "type,pick\nblack,1\nblack,2", "line 1: no column is named text"),
            ("csv", "type,text,text\nwhite,a,b", "line 2: two columns give"),
            ("csv", "A ____.\ntype,text\nwhite,a", "line 1: this card stands above"),
            ("csv", "left,right\na,b\nc,d", "line 1: this has several columns"),
            ("csv", "type,text\n", "no cards"),
            ("json", "", "no cards"),
            ("txt", "\n" * 500_001 + "a", "line 500001: a deck has"),
            ("txt", "a\nAnswers:\nb ____", "line 3: this has a blank, but a heading"),
            ("txt", "x" * 1001, "over 1,000 characters: 1. First: line 1"),
            ("txt", b"\0\1\2\3" * 9, "This is not text"),
            ("txt", "<!DOCTYPE html>\n<p>Why?</p>", "a web page"),
            ("csv", "\n<html lang=en><p>Why?</p>", "a web page"),
            ("txt", b"\x89PNG\r\n", "a picture"),
            ("jpg", b"\xff\xd8\xff\xe0", "a picture"),
            ("pdf", b"%PDF-1.7", "Save it as .xlsx"),
            ("txt", "é\né\n".encode() + b"\xe9", "line 3 is not utf-8"),
            ("txt", many, "line 50001: a deck has 50,000 cards at most"),
            ("txt", " " * (5 * 2**20 + 1), "5 MB at most"),
            ("xlsx", b"PK\x03\x04", "or it is damaged"),
            ("json", '{"white":\n["a" "b"]}', "line 2: this is not JSON"),
            ("json", '{"white":\n["a", "b', "line 2: the JSON ends too early"),
            ("json", '{"white": ["a", 5]}', "card 2 of 'white': a card is a string"),
            ("json", '{"white": ["\\ud800"]}', "cannot be printed"),
            ("json", '{"black": [], "white": "a"}', "'white' must be a list"),
            ("json", '{"white": ["a"], "white": ["b"]}', "'white' comes twice"),
            ("json", '{"black":\n[{"text": "_", "pick": "x"}]}', "line 2, card 1 of"),
            ("json", '{"other": []}', 'named "black" and "white"'),
            ("json", "[" * 100_000, "too deep"),
            ("json", json.dumps({"name": "x" * 101, "white": ["a"]}), "1 to 100"),
        ]:
            data = data.encode() if isinstance(data, str) else data
            refusal = self.assertRaises(Refusal, read_deck, data, f"deck.{name}")
            self.assertIn(message, refusal.message)

    @seeded(200)
    @given(
        st.lists(st.text("ab_ =+-@'\",;\t|?“é<>&*", max_size=9), min_size=1, max_size=5)
    )
    @example(["=1+1", "'=1", "@a", "-b", "Answers", "type"])
    @example(["&lt;b&gt;", "&amp;amp;", "&#42;*a**"])
    def test_an_export_stays_text_and_imports_back_the_same(self, texts):
        both = {"black": ["x", *texts], "white": ["x", *texts]}
        deck = read_deck(json.dumps(both).encode(), "party.json")
        table = table_format.write(escaped_deck(deck))
        for _, row in cells.rows(table.decode("utf-8-sig"), ","):
            self.assertNotIn(row[1][0], "=+-@")
        self.assertEqual(read_deck(table, "party.csv"), deck)
        self.assertEqual(
            read_deck(json.dumps(json_format.write(3, escaped_deck(deck))).encode()),
            deck,
        )

    @seeded(300)
    @given(
        st.lists(
            st.sampled_from(
                [
                    *',;\t\n"“_{}[]:1\0',
                    "type",
                    "text",
                    "black",
                    "white",
                    '"black"',
                    "pick",
                ]
            )
        ),
        st.sampled_from(["a.csv", "a.txt", "a.json"]),
    )
    def test_any_file_gives_a_deck_or_a_message(self, pieces, name):
        try:
            deck = read_deck("".join(pieces).encode(), name)
        except Refusal as refusal:
            self.assertTrue(refusal.message.endswith((".", '"')), refusal.message)
        else:
            self.assertTrue(deck.prompts or deck.cards)
