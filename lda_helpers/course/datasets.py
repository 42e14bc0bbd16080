"""The two data sets of the lessons. data/README.md gives their sources and units."""

import pandas as pd

from .folders import COURSE

PENGUIN_COLUMNS = {
    "Species": "species",
    "Island": "island",
    "Sex": "sex",
    "Culmen Length (mm)": "culmen_length",
    "Culmen Depth (mm)": "culmen_depth",
    "Flipper Length (mm)": "flipper_length",
    "Body Mass (g)": "body_mass",
}


def load_crabs() -> pd.DataFrame:
    """200 rock crabs: species `sp` (B blue, O orange), sex, and five lengths in mm."""
    return pd.read_csv(COURSE / "data" / "crabs.csv")


def load_penguins(raw: bool = False) -> pd.DataFrame:
    """333 penguins with no missing value, or with `raw=True` the 344 x 17 field table.

    Lengths are in mm and body mass is in g.
    """
    table = pd.read_csv(COURSE / "data" / "penguins_raw.csv")
    if raw:
        return table
    table = table[list(PENGUIN_COLUMNS)].rename(columns=PENGUIN_COLUMNS).dropna()
    table["species"] = table["species"].str.split().str[0].astype(str)
    table["sex"] = table["sex"].str.lower()
    return table.reset_index(drop=True)
