from twisted.trial.unittest import SynchronousTestCase

from gameserv.ops.text import text_of


class Text(SynchronousTestCase):
    def test_every_usual_encoding_and_line_end(self):
        encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
        for encoding in [*encodings, "cp1252"]:
            data = "„Gruß“\r\ncafé\rend\n".encode(encoding)
            self.assertEqual(text_of(data), "„Gruß“\ncafé\nend\n", encoding)

    def test_what_excel_saves_in_other_countries(self):
        for encoding, text in {
            "cp1250": "Tko je pojeo moj ručak?\nŽaba u čarapi.\nĐak koji šuti.\n",
            "cp1251": "Кто съел мой обед?\nЛягушка в носке.\n",
        }.items():
            self.assertEqual(text_of(text.encode(encoding)), text)

    def test_an_accent_far_into_the_file(self):
        text = "A plain line.\n" * 20_000 + "Čaša\n"
        self.assertEqual(text_of(text.encode()), text)

    def test_a_named_encoding_is_used_or_refused(self):
        self.assertEqual(text_of(b"\xe8", "windows-1250"), "č")
        self.assertEqual(text_of(b"\xef\xbb\xbfa", "utf-8"), "a")
        for name in "klingon", "hex", "utf-8":
            self.assertRaises(ValueError, text_of, b"\xe8", name)

    def test_damage_is_named_by_its_line(self):
        for data in "é\nü\n".encode() + b"\xe9", "a\nb\nc".encode("utf-16")[:-1]:
            self.assertIn("line 3", str(self.assertRaises(ValueError, text_of, data)))
