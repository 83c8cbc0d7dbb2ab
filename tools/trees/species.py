"""What tells one species from another. Sizes are of a grown plant in the open, in metres."""
# ruff: noqa: E501

from typing import NamedTuple


class Species(NamedTuple):
    """`base` and `widest` are shares of the height and of the crown. Colours are linear.

    `rise` tilts the sprays up, or down if negative. Without `autumn` the plant is evergreen.
    """

    name: str
    english: str
    height: float
    width: float
    base: float
    widest: float
    leaf: str
    summer: tuple[float, float, float]
    autumn: tuple[float, float, float] | None
    bark: tuple[float, float, float]
    stands: str
    rise: float = 0.1
    density: float = 1.0
    berries: tuple[float, float, float] | None = None

    @property
    def is_shrub(self):
        return self.base == 0

    @property
    def has_whorls(self):
        return self.leaf == "frond"


GREY, BROWN, DARK = (0.17, 0.165, 0.145), (0.11, 0.085, 0.06), (0.065, 0.055, 0.045)
GOLD, RUST, OCHRE = (0.42, 0.29, 0.03), (0.30, 0.115, 0.022), (0.22, 0.15, 0.035)
RED = (0.4, 0.02, 0.012)

SPECIES = {
    "stieleiche": Species("Stieleiche", "Oak", 23, 20, 0.18, 0.4, "lobed", (0.062, 0.108, 0.024), OCHRE, BROWN, "laubwald mischwald feldgehoelz allee"),
    "rotbuche": Species("Rotbuche", "Beech", 27, 17, 0.16, 0.45, "oval", (0.07, 0.128, 0.024), RUST, GREY, "laubwald mischwald", 0.25, 1.15),
    "hainbuche": Species("Hainbuche", "Hornbeam", 16, 11, 0.14, 0.4, "oval", (0.082, 0.138, 0.028), (0.32, 0.25, 0.035), GREY, "laubwald feldgehoelz garten", 0.4),
    "bergahorn": Species("Bergahorn", "Sycamore", 22, 16, 0.2, 0.45, "palmate", (0.055, 0.108, 0.028), (0.44, 0.2, 0.02), (0.14, 0.12, 0.095), "laubwald mischwald allee"),
    "esche": Species("Esche", "Ash", 25, 15, 0.28, 0.55, "pinnate", (0.08, 0.138, 0.036), (0.17, 0.19, 0.04), GREY, "laubwald auwald feldgehoelz", 0.45, 0.85),
    "winterlinde": Species("Winterlinde", "Lime", 22, 14, 0.13, 0.3, "round", (0.078, 0.136, 0.028), GOLD, DARK, "allee laubwald", 0.0, 1.2),
    "birke": Species("Sandbirke", "Birch", 19, 8.5, 0.22, 0.42, "small", (0.112, 0.17, 0.04), (0.48, 0.35, 0.035), (0.62, 0.6, 0.55), "mischwald feldgehoelz garten", -0.9, 0.85),
    "schwarzerle": Species("Schwarzerle", "Alder", 19, 9, 0.18, 0.35, "round", (0.046, 0.092, 0.028), (0.09, 0.1, 0.03), DARK, "auwald"),
    "silberweide": Species("Silberweide", "White willow", 17, 16, 0.12, 0.5, "narrow", (0.135, 0.185, 0.085), (0.27, 0.26, 0.07), BROWN, "auwald", -0.5),
    "pappel": Species("Pyramidenpappel", "Lombardy poplar", 28, 5.5, 0.07, 0.35, "small", (0.075, 0.13, 0.034), GOLD, GREY, "auwald", 1.6, 1.2),
    "eberesche": Species("Eberesche", "Rowan", 10, 6.5, 0.24, 0.5, "pinnate", (0.08, 0.13, 0.034), (0.3, 0.095, 0.025), GREY, "garten feldgehoelz", 0.5, berries=RED),
    "apfel": Species("Apfelbaum", "Apple", 6.5, 7, 0.24, 0.4, "oval", (0.075, 0.125, 0.034), (0.2, 0.19, 0.035), BROWN, "obstwiese garten", 0.2, berries=(0.45, 0.06, 0.02)),
    "fichte": Species("Fichte", "Spruce", 28, 11.5, 0.1, 0.0, "frond", (0.03, 0.062, 0.026), None, (0.11, 0.07, 0.05), "nadelwald mischwald", -0.35),
    "weisstanne": Species("Weißtanne", "Silver fir", 26, 10, 0.16, 0.1, "frond", (0.026, 0.062, 0.036), None, GREY, "nadelwald", -0.05),
    "laerche": Species("Lärche", "Larch", 26, 9, 0.22, 0.08, "frond", (0.08, 0.135, 0.04), (0.4, 0.24, 0.03), BROWN, "mischwald", -0.15, 0.75),
    "kiefer": Species("Waldkiefer", "Scots pine", 24, 10, 0.55, 0.45, "needles", (0.045, 0.082, 0.042), None, (0.22, 0.11, 0.055), "nadelwald mischwald", 0.35, 0.9),
    "hasel": Species("Hasel", "Hazel", 4.8, 5.5, 0, 0.55, "round", (0.085, 0.142, 0.03), (0.3, 0.25, 0.04), BROWN, "bahndamm hecke garten", 0.6),
    "holunder": Species("Holunder", "Elder", 4.2, 5, 0, 0.45, "pinnate", (0.07, 0.125, 0.03), (0.16, 0.17, 0.04), GREY, "bahndamm hecke garten", 0.1, berries=(0.02, 0.01, 0.03)),
    "schlehe": Species("Schlehe", "Blackthorn", 3, 4.6, 0, 0.3, "small", (0.06, 0.105, 0.034), (0.22, 0.11, 0.035), DARK, "bahndamm hecke", 0.4, 1.2),
}  # fmt: skip

# Factors on height and width.
AGES = {"jung": (0.58, 0.5), "mittel": (0.82, 0.78), "alt": (1.0, 1.05)}
