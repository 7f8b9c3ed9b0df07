from html.parser import HTMLParser
from pathlib import Path


class Page(HTMLParser):
    """A report's text, its tags, and the addresses that it refers to."""

    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.addresses = "", [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data + " "

    def is_self_contained(self):
        return "script" not in self.tags and all(address.startswith(("#", "data:")) for address in self.addresses)
