import random

from mkdocs_wikibrain.pages.meta.frontmatter import read_frontmatter
from mkdocs_wikibrain.pages.meta.plain_yaml import read_plain_yaml

PIECES = [*"aé备1_" * 4, *" " * 8, *map(chr, range(33, 127)), *"\t\x7f\x85\xa0\u2028😀", "null", ", ", ": ", "\n "]


def make_entry(draw):
    def text():
        words = "".join(draw.choices(PIECES[: draw.choice([28, None])], k=draw.randrange(5)))
        return draw.choice(["{}", "a{}", '"{}"']).format(words)

    indent, count = draw.choice(["", "  "]), draw.randrange(3)
    items = "".join(f"\n{indent}{draw.choice(['- '] * 6 + ['-', ' - '])}{text()}" for _ in range(count))
    value = draw.choice([f" {text()}", f" [{', '.join(text() for _ in range(count))}]", items, f" {items}"])
    return f"{draw.choice(['a', 'b-c', 'd_é', 'null', 'e'])}:{value}\n"


def test_it_gives_what_the_parser_gives():
    draw, compared = random.Random(1), 0
    for _ in range(4000):
        source = "".join(make_entry(draw) for _ in range(draw.randrange(1, 3)))
        if plain := read_plain_yaml(f"---\n{source}", 4, 4 + len(source)):
            # A comment is left to the parser.
            parsed = read_frontmatter(f"---\n{source}# comment\n---\n")
            assert (plain, None) == ((parsed.values, parsed.key_starts), parsed.fault), source
            compared += 1
    assert compared > 1000
