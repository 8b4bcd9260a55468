from twisted.trial.unittest import SynchronousTestCase

from gameserv.ops.text import text_of


class Text(SynchronousTestCase):
    def test_every_usual_encoding_and_line_end(self):
        encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
        for encoding in [*encodings, "cp1252"]:
            data = "„Gruß“\r\ncafé\rend\n".encode(encoding)
            self.assertEqual(text_of(data), "„Gruß“\ncafé\nend\n", encoding)

    def test_damage_is_named_by_its_line(self):
        for data in "é\nü\n".encode() + b"\xe9", "a\nb\nc".encode("utf-16")[:-1]:
            self.assertIn("line 3", str(self.assertRaises(ValueError, text_of, data)))
