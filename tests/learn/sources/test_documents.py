"""What must survive the conversion of a document."""

import zipfile

import pytest

from mkdocs_wikibrain.learn.sources.documents import from_file


def read_pdf(folder, rows):
    cells = ((72 + 250 * x, 700 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    content = "\n".join(f"BT /F 10 Tf {x} {y} Td ({cell}) Tj ET" for x, y, cell in cells)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream ",
    ]
    body = "".join(f"{number} 0 obj{each}endobj\n" for number, each in enumerate(objects, 1))
    (folder / "a.pdf").write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")
    return from_file(folder / "a.pdf").text


def test_a_pdfs_table_keeps_its_rows(tmp_path):
    text = read_pdf(tmp_path, [["Sizes"], ["Service", "Pool"], ["api", "20"], ["worker", "4"], ["That is all."]])
    assert text.strip() == "Sizes\n\n| Service | Pool |\n| --- | --- |\n| api | 20 |\n| worker | 4 |\n\nThat is all."


def test_columns_of_prose_are_no_table(tmp_path):
    left, right = "the left column has long lines of prose", "and so has the column on the right"
    assert f"{left}\n{left}\n\n{right}" in read_pdf(tmp_path, [[left, right]] * 2)


@pytest.mark.parametrize("start", ["<!-- saved -->\n<html>", '<?xml version="1.0"?>\n<!DOCTYPE html>', "<div>"])
def test_html_is_known_by_its_content(tmp_path, start):
    (tmp_path / "page.aspx").write_text(f"{start}<ul><li><input type=checkbox checked>Back up</li></ul>")
    assert from_file(tmp_path / "page.aspx").text == "* [x] Back up"


@pytest.mark.parametrize(
    ("declared", "encoding"), [("utf-8", "utf-8-sig"), ("latin-1", "utf-8"), ("utf-8", "utf-16"), ("koi8-r", "koi8-r")]
)
def test_html_is_read_however_it_was_saved(tmp_path, declared, encoding):
    (tmp_path / "a.html").write_text(f'<meta charset="{declared}"><p>Привет</p>', encoding=encoding)
    assert from_file(tmp_path / "a.html").text == "Привет"


def test_a_word_file_keeps_its_equations(tmp_path):
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
    )
    half = "<m:f><m:num><m:r><m:t>n+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    body = f"<w:p><w:r><w:t>Quorum: </w:t></w:r><m:oMathPara><m:oMath>{half}</m:oMath></m:oMathPara></w:p>"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
    assert from_file(tmp_path / "a.docx").text == "Quorum: (n+1)/(2)"
