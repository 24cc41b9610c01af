"""A line that only looks like a field, because a sentence wraps before it."""

import markdown
import pytest

from mkdocs_wikibrain.render.extension import WikibrainExtension


@pytest.mark.parametrize("text", ["Install it with the\nCLI:", "Use the\nAPI: it is faster than the\nCLI:"])
def test_a_wrapped_sentence_stays_whole(text):
    assert markdown.markdown(text, extensions=[WikibrainExtension()]) == markdown.markdown(text)


@pytest.mark.parametrize("text", ["It ends here.\nPORT: 80", "Server\nPORT: 80\nHOST: a", "Deploys\nRULE: be calm"])
def test_a_field_below_other_text_is_drawn(text):
    assert "<dt" in markdown.markdown(text, extensions=[WikibrainExtension()])
