"""How pages look on the site: the Markdown extension, links and banners."""
