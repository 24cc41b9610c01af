"""The scheduled pass: reports, news, and proposals that keep the wiki in shape."""
