"""The shapes that decks have in public collections and in hosts' own files."""

import json
from datetime import date, time
from io import BytesIO
from itertools import zip_longest
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from twisted.trial.unittest import SynchronousTestCase

from gameserv import Refusal
from gameserv.games.cardsity.model import Prompt
from tests.games.cardsity import files
from tests.games.cardsity.files import ods, read, xlsx

PROMPTS = (Prompt("Who rang?", 1), Prompt("Swap ____ for ____.", 2))
ANSWERS = ("A tuba.", "Why not?")


class FormatTest(SynchronousTestCase):
    def assertCards(self, reading, prompts=PROMPTS, answers=ANSWERS, warnings=()):
        self.assertEqual((reading.deck.prompts, reading.deck.cards), (prompts, answers))
        self.assertEqual([each.code for each in reading.warnings], list(warnings))

    def refusal(self, *named, **options):
        return self.assertRaises(Refusal, read, *named, **options).message


class Cards(FormatTest):
    def test_markup_goes_and_what_only_looks_like_it_stays(self):
        changed = {
            "<B>Big</B> <span class='x' id=y>news</span>": "Big news",
            "Up<br/>and<p>down</p>": "Up and down",
            "Fish &amp; chips&#8482;&nbsp;&#x21;": "Fish & chips™ !",
            "&lt;i&gt; &amp;amp;": "<i> &amp;",
            "A **loud** noise.\\nSilence.": "A loud noise. Silence.",
        }
        kept = (
            "1 < 2 > 0",
            "a<b and b>c",
            "<your name>",
            "I <3 Q&notes; R&D",
            "*sigh*",
        )
        kept += ("d**n and h**k", "C:\\new", "<script>alert(1)</script>")
        deck = json.dumps({"white": [*changed, *kept]})
        self.assertCards(read(("a.json", deck)), (), (*changed.values(), *kept))
        lines = "Al&#39;s hat\nJo&#39;s cat"
        self.assertCards(read(("a.txt", lines)), (), ("Al's hat", "Jo's cat"))

    def test_a_bad_card_is_skipped_and_named(self):
        rows = ["type,text,pick", "white," + "x" * 1000, "white," + "y" * 1001]
        rows += ["white,a\x7fb", "black,Many.,11", "black,Who rang?", "black,Who rang?"]
        reading = read(("a.csv", "\n".join(rows)), encoding="utf-8")
        codes = ["too_long", "unprintable", "too_many_blanks", "repeated"]
        self.assertCards(reading, PROMPTS[:1], ("x" * 1000,), codes)
        places = [each.examples[0][:6] for each in reading.warnings]
        self.assertEqual(places, ["line 3", "line 4", "line 5", "line 7"])

    def test_a_count_that_differs_from_the_blanks_keeps_the_prompt(self):
        black = [{"text": "Swap _ for _.", "pick": 1}, {"text": "Eat _.", "pick": 2}]
        prompts = (PROMPTS[1], Prompt("Eat ____.", 2))
        reading = read(("", json.dumps({"black": black})))
        self.assertCards(reading, prompts, (), ["blanks_differ"])

    def test_italics_are_not_blanks_and_a_note_gives_the_count(self):
        black = ["I saw _Hamlet_ with _.", "(Draw 2, Pick 3) Rhyme.", "Go. [PICK 2]"]
        prompts = (
            Prompt("I saw Hamlet with ____.", 1),
            Prompt("Rhyme.", 3),
            Prompt("Go.", 2),
        )
        self.assertCards(read(("", json.dumps({"black": black}))), prompts, ())

    def test_a_guessed_encoding_is_shown_and_can_be_overruled(self):
        text = "Tko je pojeo moj ručak?\nŽaba u čarapi.\nĐak koji šuti.\n"
        file = "a.txt", text.encode("cp1250")
        reading = read(file)
        self.assertEqual(reading.deck.cards, ("Žaba u čarapi.", "Đak koji šuti."))
        self.assertIn("1250: Tko je pojeo moj ručak?", reading.warnings[0].examples[0])
        named = read(file, encoding="cp1252")
        self.assertEqual((named.deck.cards[0], named.warnings), ("Žaba u èarapi.", ()))
        self.assertIn("line 1 is not utf-8", self.refusal(file, encoding="utf-8"))


class Counts(FormatTest):
    def test_every_way_to_give_a_count(self):
        prompts = (Prompt("Who rang?", 1), Prompt("Name two, fast.", 2))
        for name, text in [
            (
                "a.csv",
                'Type,Text,Special\nQ,Who rang?,Gift\nQ,"Name two, fast.",PICK 2',
            ),
            ("a.tsv", "Prompt\tWho rang?\nPrompt\tName two, fast.\tDRAW 1, PICK 2"),
            ("a.csv", 'BLACK_CARDS, NUM_BLANKS\nWho rang?, 1\n"Name two, fast.", 2'),
            ("a.csv", "Prompt Cards;Special\nWho rang?;\nName two, fast.;Pick 2"),
            ("a.csv", "text|numAnswers\nWho rang?|1\nName two, fast.|2"),
            ("a.csv", 'Who rang?,1\n"Name two, fast.",2'),
            ("a.txt", "Who rang?;1\nName two, fast.; 2"),
            ("a.txt", "Who rang?\nName two, fast.;2"),
        ]:
            self.assertCards(read((name, text)), prompts, ())

    def test_an_answer_may_end_in_a_number(self):
        answers = ("Ready, steady, 3", "A tuba.", "Route;66")
        self.assertCards(read(("a.txt", "\n".join(answers))), (), answers)


class FileNames(FormatTest):
    def test_a_file_for_each_colour(self):
        prompts = (Prompt("Tell us more.", 1), *PROMPTS)
        black, white = "Tell us more.\nWho rang?\nSwap _ for _.", "A tuba.\nWhy not?"
        for first, second in [
            ("black.md.txt", "white.md.txt"),
            ("Questions.csv", "ANSWERS.csv"),
            ("partyBlackCards2.txt", "partyWhiteCards2.txt"),
            ("pitanja.txt", "odgovori.txt"),
        ]:
            self.assertCards(read((first, black), (second, white)), prompts)
        reading = read(
            ("ours-calls.json", json.dumps(black.split("\n"))),
            ("ours-responses.csv", "id,text\n1,A tuba.\n2,Why not?"),
        )
        self.assertCards(reading, prompts)
        self.assertEqual(reading.deck.name, "ours")

    def test_a_colour_in_the_name_of_a_whole_deck_is_ignored(self):
        answers = ("A tuba.", "A harp.", "A drum.")
        text = "\n".join(["Who rang?", "Swap _ for _.", *answers])
        for name in "black friday.txt", "Snow White.txt":
            self.assertCards(read((name, text)), PROMPTS, answers, ["name_ignored"])
        for name in "blackbird.txt", "black-and-white.txt":
            self.assertCards(read((name, text)), PROMPTS, answers)

    def test_an_answer_may_be_a_colour(self):
        reading = read(("answers.txt", "A tuba.\nBlack\nWhy not?"))
        self.assertCards(reading, (), ("A tuba.", "Black", "Why not?"))

    def test_an_error_names_its_file(self):
        said = self.refusal(("a.txt", "A tuba."), ("b.csv", "type,text\nred,A harp."))
        self.assertIn("b.csv, line 2: the type 'red'", said)

    def test_a_pasted_list_loses_its_bullets(self):
        text = (
            "Prompts:\n1. Who rang?\n2. Swap _ for _.\nAnswers:\n- A tuba.\n• Why not?"
        )
        self.assertCards(read(("", text)))


class Json(FormatTest):
    def test_massive_decks(self):
        text = """// Made for the band.
        /* Second edition. */
        {name: 'Band', calls: [
          [["Who ", {text: "rang", style: "Em"}, "?"], [{}, "."]],
          [["Swap ", {transform: "Capitalize"}], ["for ", {}, "."]],
          [[{}, {}]],
        ], responses: ['A tuba.', "Why not?",]}"""
        for name in "band.deck.json5", "":
            reading = read((name, text))
            self.assertCards(reading, (*PROMPTS, Prompt("____ ____", 2)))
            self.assertEqual(reading.deck.name, "Band")

    def test_cardcast_and_one_list_of_typed_cards(self):
        typed = [
            {"cardType": "Q", "text": "Who rang?", "numAnswers": 1},
            {"cardType": "Q", "text": "Swap _ for _.", "numAnswers": 2},
            *({"cardType": "A", "text": text, "numAnswers": 0} for text in ANSWERS),
        ]
        cardcast = {
            "calls": [{"text": ["Who rang? ", ""]}, {"text": ["Swap ", " for ", "."]}],
            "responses": [{"id": "x", "text": [text]} for text in ANSWERS],
        }
        for document in typed, {"cards": typed}, cardcast, {"deck": cardcast}:
            self.assertCards(read(("", json.dumps(document))))

    def test_cards_keyed_by_number(self):
        black = {"1": ["Who rang?", 1], "2": ["Swap _ for _.", 2]}
        white = dict(enumerate(ANSWERS))
        self.assertCards(read(("a.json", json.dumps(black))), PROMPTS, ())
        self.assertCards(read(("", json.dumps({"black": black, "white": white}))))

    def test_json5_keeps_an_escaped_emoji(self):
        text = "{white: ['Hi \\ud83d\\ude00']}"
        self.assertCards(read(("a.json5", text)), (), ("Hi 😀",))

    def test_a_large_collection_whole_or_by_pack(self):
        for shape in "full", "compact", "keyed":
            file = "all.json", files.collection(shape)
            whole = read(file)
            counts = len(whole.deck.prompts), len(whole.deck.cards), len(whole.packs)
            self.assertEqual(counts, (6_870, 24_830, 205), shape)
            self.assertEqual([each.code for each in whole.warnings], ["blanks_differ"])
        one = read(file, packs=["box 7"]).deck
        self.assertEqual(
            (one.name, len(one.prompts), len(one.cards)), ("Box 7", 34, 123)
        )
        self.assertEqual(
            one.prompts[0].text, "____ plus ____ makes parcel 7. Sign here."
        )

    def test_packs_in_a_column_are_chosen_by_number_or_name(self):
        file = "a.csv", "set,type,text\nA,white,1\nB,white,2\nC,white,3\nC,white,1"
        self.assertEqual(read(file, packs=["1", "c"]).deck.cards, ("1", "3"))
        self.assertIn("no pack 'D'", self.refusal(file, packs=["D"]))


class TwoColumns(FormatTest):
    def test_prompts_beside_answers_need_no_header(self):
        answers = (*ANSWERS, "A harp.", "A drum.", "A horn.")
        rows = list(zip_longest((prompt.text for prompt in PROMPTS), answers))
        for make in xlsx, ods:
            for shape in rows, [row[::-1] for row in rows], [[None, *r] for r in rows]:
                self.assertCards(read(("a", make(Sheet1=shape))), PROMPTS, answers)
            titled = read(("a", make(Sheet1=[["Our deck"], [], *rows])))
            self.assertCards(titled, PROMPTS, answers, ["title"])
        for name, separator in ("pasted.txt", "\t"), ("a.csv", ","), ("a.csv", "; "):
            text = "\n".join(f"{left or ''}{separator}{right}" for left, right in rows)
            self.assertCards(read((name, text)), PROMPTS, answers)

    def test_prompts_with_no_blank_are_a_guess(self):
        book = xlsx(Sheet1=[["Name the worst gift.", "A tuba."], [None, "A harp."]])
        prompts, answers = (Prompt("Name the worst gift.", 1),), ("A tuba.", "A harp.")
        self.assertCards(read(("a", book)), prompts, answers, ["columns_guessed"])

    def test_commas_or_a_stray_tab_make_no_columns(self):
        prompts = (Prompt("I like ____, really.", 1), Prompt("Eat ____, Bo.", 1))
        text = "\n".join(prompt.text for prompt in prompts)
        self.assertCards(read(("a.txt", text)), prompts, ())
        answers = ("A very old tuba.", "A very old harp.", "A very old drum.")
        text = "\n".join(answers).replace(" drum", "\tdrum")
        self.assertCards(read(("a.txt", text)), (), answers)


class Workbooks(FormatTest):
    def formatted(self, *cells):
        book = Workbook()
        for row, (value, number_format) in enumerate(cells, 1):
            book.active.cell(row, 1, value).number_format = number_format
        return read(("a.xlsx", files.saved(book)))

    def test_a_number_reads_as_the_sheet_shows_it(self):
        shown = {
            "50%": (0.5, "0%"),
            "7.0%": (0.07, "0.0%"),
            "$20": (20, '"$"#,##0_);[Red]\\("$"#,##0\\)'),
            "($3)": (-2.5, '"$"#,##0_);[Red]\\("$"#,##0\\)'),
            "$9.90": (9.9, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_(@_)'),
            "-5 €": (-5, "0\\ [$€-41A]"),
            "1,000,000": (10**6, "#,##0"),
            "007": (7, "000"),
            "0.3": (0.1 + 0.2, "General"),
            "12": (12, "@"),
            "TRUE": (True, "General"),
            "Two lines": ("Two_x000D_\nlines", "General"),
        }
        self.assertCards(self.formatted(*shown.values()), (), tuple(shown))

    def test_a_date_or_an_unknown_format_comes_with_a_warning(self):
        day = date(2026, 9, 11)
        shown = {
            "9/11": (day, "m/d"),
            "11-Sep": (day, "d-mmm"),
            "11.09.2026.": (day, "dd\\.mm\\.yyyy\\."),
            "4:05 PM": (time(16, 5), "h:mm AM/PM"),
            "0.5": (0.5, "# ?/?"),
        }
        reading = self.formatted(*shown.values())
        self.assertCards(reading, (), tuple(shown), ["cell_changed"])
        self.assertEqual(reading.warnings[0].count, len(shown))
        self.assertEqual(reading.warnings[0].examples[0], "sheet 'Sheet', line 1: 9/11")

    def test_a_date_beside_the_cards_needs_no_warning(self):
        book = xlsx(Cards=[["type", "text", "added"], ["white", "A", date(2026, 1, 2)]])
        self.assertCards(read(("a", book)), (), ("A",))

    def test_opendocument_cells_read_as_shown(self):
        cells = [
            ("50%", {"valuetype": "percentage", "value": 0.5}),
            ("9/11", {"valuetype": "date", "datevalue": "2026-09-11"}),
            ("A  tuba.\nLoud.", {"valuetype": "string"}),
        ]
        book = ods(Sheet1=[[cell] for cell in cells], Hidden=[["Old"]])
        answers = ("50%", "9/11", "A tuba. Loud.")
        self.assertCards(read(("a", book)), (), answers, ["cell_changed"])

    def test_a_cell_far_from_the_others_is_refused_by_the_count(self):
        far = ("B", {"valuetype": "string", "numbercolumnsrepeated": 10**9})
        for book in xlsx(Ours={"A1": "A", "T1048576": "B"}), ods(Ours=[[far]]):
            self.assertIn("1,000,000 cells at most", self.refusal(("a", book)))

    def test_the_usual_layouts(self):
        texts = [prompt.text for prompt in PROMPTS]
        typed = [["Prompt", texts[0]], ["Prompt", texts[1], 2]]
        typed += [["Response", text] for text in ANSWERS]
        for make in xlsx, ods:
            for sheets in [
                {"Cards": [["Type", "Text", "Pick"], *typed]},
                {"Cards": [[], *([None, *row] for row in typed)]},
                {"Cards": [["Black", "White"], *zip(texts, ANSWERS, strict=True)]},
                {"Prompts": [[t] for t in texts], "Answers": [[t] for t in ANSWERS]},
                {
                    "One": [["Questions"], *([t] for t in texts)],
                    "Two": [["Answers"], *([t] for t in ANSWERS)],
                },
            ]:
                self.assertCards(read(("no suffix", make(**sheets))))

    def test_cells_keep_their_commas_quotes_and_numbers(self):
        cells = ["Red,green", '"Hi," she said', 42, 1.5, "Two\nlines", "a;b", "Yes,no"]
        expected = ("Red,green", '"Hi," she said', "42", "1.5", "Two lines", "a;b")
        for make in xlsx, ods:
            book = make(Sheet1=[[cell] for cell in cells])
            self.assertCards(read(("a", book)), (), (*expected, "Yes,no"))
            book = make(Sheet1=[["1,000 bees"], ["Room 1,2"], ["Red,green"]])
            answers = ("1,000 bees", "Room 1,2", "Red,green")
            self.assertCards(read(("a", book)), (), answers)

    def test_notes_and_hidden_sheets_are_not_cards_and_other_sheets_are_packs(self):
        head = ["type", "text"]
        book = xlsx(
            Notes=[["Write your cards here"]],
            Hidden=[head, ["white", "Old"]],
            Home=[head, ["white", "A tuba."]],
            Away=[head, ["white", "Why not?"]],
        )
        reading = read(("a.xlsx", book))
        self.assertCards(reading, (), ANSWERS, ["sheet_skipped"])
        self.assertEqual([pack.name for pack in reading.packs], ["Home", "Away"])

    def test_an_error_names_the_sheet_and_row(self):
        book = xlsx(Ours={"B3": "type", "C3": "text", "B5": "red", "C5": "A tuba."})
        self.assertIn("sheet 'Ours', line 5: the type", self.refusal(("a.xlsx", book)))

    def test_an_archive_that_unpacks_too_far_or_is_no_workbook(self):
        for size, message in (51 * 2**20, "more than 50 MB"), (1, "is not an .xlsx"):
            with ZipFile(
                out := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1
            ) as archive:
                archive.writestr("word/document.xml", bytes(size))
            self.assertIn(message, self.refusal(("a.xlsx", out.getvalue())))
