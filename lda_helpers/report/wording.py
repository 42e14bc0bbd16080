"""The report's own words and decimal mark, in English or Indonesian."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

LANGUAGES = {"en": ".", "id": ","}  # with the decimal mark of each
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = {  # how a report prints the helper's column names
    "chi2": "χ²",
    "D2": "D²",
    "T2": "T²",
    "p_F": "p (F)",
    "std": "SD",
    "wilks": "Wilks' Λ",
}


@cache
def catalogue(language: str) -> dict[str, str]:
    """From each English phrase to the same phrase in this language."""
    if language == "en":
        return {}
    return tomllib.loads((files(__package__) / "indonesian.toml").read_text("utf-8"))


class Wording:
    """`names` are the student's own groups and predictors. They are never translated."""

    def __init__(self, language: str, names: Iterable[object] = ()) -> None:
        self.words, self.decimal = catalogue(language), LANGUAGES[language]
        self.names = set(map(str, names))

    def say(self, phrase: str, /, **values: object) -> str:
        """A phrase, with its {places} filled in. One that the catalogue lacks stays as it is."""
        phrase = self.words.get(phrase, phrase)
        return phrase.format(**values) if values else phrase

    def label(self, label: object) -> str:
        """A heading or a word in a table."""
        text = str(label)
        return text if text in self.names else self.say(SYMBOLS.get(text, text))

    def number(self, value: float, form: str = ".6g") -> str:
        text = format(value, "z" + form).replace("inf", "∞")
        text = re.sub(r"e(.\d+)", lambda e: "×10" + str(int(e[1])).translate(RAISED), text)
        return text.replace(".", self.decimal).replace("-", "−")
