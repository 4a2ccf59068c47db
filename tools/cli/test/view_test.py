"""`suri view`."""

import json
import os
import re

from containers import elf
from support import PROGRAMS, REPORT, CommandTest, load_report, main


class ViewTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        if "built without the page" in self.suri("view", "-o", os.devnull).errors:
            self.skipTest("the command was built without the page")

    def embedded(self, page: str) -> str:
        text = (self.folder / page).read_text()
        (data,) = re.findall(r'<script id="suri-data" type="application/json">(.*?)</script>', text)
        return str(data)

    def test_without_a_file_the_page_has_no_data(self) -> None:
        written = self.json("view", "-o", "page.html")
        self.assertEqual(self.embedded("page.html"), "null")
        self.assertEqual(
            written, {"page": "page.html", "kernels": 0, "bytes": (self.folder / "page.html").stat().st_size}
        )

    def test_the_whole_report_is_embedded_and_names_stay_text(self) -> None:
        report = load_report()
        report["kernels"][0]["name"] = "K<\"a\", '\\'></script><!--<script>\u2028$&"
        self.text("view", self.write("run.json", "\ufeff" + json.dumps(report)), "-o", "page.html")
        self.assertNotIn("<", self.embedded("page.html"))
        self.assertEqual(json.loads(self.embedded("page.html")), report)

    def test_the_input_is_never_replaced(self) -> None:
        file = self.folder / self.write("run.json", REPORT.read_bytes())
        (self.folder / "soft").symlink_to(file)
        os.link(file, self.folder / "hard")
        for output in ["run.json", "./run.json", "soft", "hard"]:
            self.assert_refused(2, "its own input", "view", "run.json", "-o", output)
        self.assertEqual(file.read_bytes(), REPORT.read_bytes())

    def test_a_report_or_a_binary_that_is_taken_for_the_output_is_kept(self) -> None:
        for content in [REPORT.read_bytes(), b"\xef\xbb\xbf\r\n" + REPORT.read_bytes(), elf({})]:
            file = self.write("input", content)
            for words in [["-o", file], [str(REPORT), "-o", file]]:
                self.assert_refused(2, "JSON or a binary", "view", *words)
            self.assertEqual((self.folder / file).read_bytes(), content)
        for _ in range(2):
            self.text("view", REPORT, "-o", "page.html")

    def test_a_failure_leaves_the_old_page_and_nothing_else(self) -> None:
        page = self.folder / self.write("page.html", "old")
        bad = self.write("bad.json", {**load_report(), "traceEvents": [7]})
        self.assert_refused(1, ".traceEvents[0] must be an object", "view", bad, "-o", page)
        self.assert_refused(1, "No such file", "view", "-o", "absent/page.html")
        self.assert_refused(1, "Is a directory", "view", "-o", ".")
        limited = self.run_program("sh", "-c", 'trap "" XFSZ; ulimit -f 1; "$0" view -o page.html', PROGRAMS / "suri")
        self.assertEqual((limited.status, "File too large" in limited.errors), (1, True))
        self.assertEqual(page.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["bad.json", "page.html"])

    def test_a_link_stays_a_link_and_a_pipe_gets_the_page_alone(self) -> None:
        page = self.folder / self.write("page.html", "old")
        page.chmod(0o640)
        (self.folder / "link").symlink_to(page)
        self.text("view", "-o", "link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(page.stat().st_mode & 0o777, 0o640)
        self.assertTrue(self.text("view", "-o", "/dev/stdout") == page.read_bytes().decode())


if __name__ == "__main__":
    main()
