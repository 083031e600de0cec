"""The manual against the loader, whose keys and defaults the build writes as billow.lua."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FORCES, LIGHTS = "wind turbulence vortex attractor blast drag", "sun point spot"
PLAIN = "domain", "time", "fluid", "fire", "initial", "camera", "look", "output"
# A heading, and the loader's tables that it describes.
SECTIONS = {
    **{f"scenes.md#{name}": name for name in PLAIN},
    "scenes.md#emitters and colliders": "emitters colliders",
    "scenes.md#forces": FORCES,
    "scenes.md#lights": LIGHTS,
    "formats.md#VDB": "vdb",
    "formats.md#Flipbooks": "flipbook",
}


@pytest.fixture(scope="module")
def loader():
    """For each table, each key's default or else an empty string."""
    parts = (Path(os.environ["BILLOW_BUILD"]) / "billow.lua").read_text().split("---@class (exact) billow.")[1:]
    return {
        part.split()[0]: dict(re.findall(r"^---@field (\w+)\?.*?(?: default (.*))?$", part, re.M)) for part in parts
    }


def section(place):
    page, heading = place.split("#")
    return re.split(rf"^#+ {heading}\n", (ROOT / "docs" / page).read_text(), flags=re.M)[1].split("\n#")[0]


def value_of(text):
    """Grey is one number or three."""
    words = tuple(
        word if word.isalpha() else float(word) for word in re.findall(r"true|false|-?\d[\d.]*(?:e-?\d+)?", text)
    )
    return words[:1] if len(set(words)) == 1 else words


def documented(text):
    """Each key with the defaults that its rows give."""
    keys, column = {}, None
    for row in re.findall(r"^\| (.*) \|$", text.replace("\N{MINUS SIGN}", "-"), re.M):
        cells = row.split(" | ")
        if "`" not in cells[0] and cells[0] != "---":
            column = cells.index("Default") if "Default" in cells else None
        elif column:
            names = re.findall(r"`(\w+)`", cells[0])
            values = [value_of(value) for value in re.findall(r"\{.*?\}|[^,` ]+", cells[column])]
            for k, name in enumerate(names):
                keys.setdefault(name, set()).update(values[k : k + 1] if len(values) == len(names) else values)
        elif re.fullmatch(r"`\w+`", cells[0]):
            for name, value in re.findall(r"`(\w+) = (.*?)`", cells[1]):
                keys.setdefault(name, set()).add(value_of(value))
    return keys


@pytest.mark.parametrize("place", SECTIONS)
def test_keys_and_defaults(loader, place):
    text, tables = section(place), [loader[name] for name in SECTIONS[place].split()]
    keys = documented(text)
    assert set(keys) <= {key for table in tables for key in table}
    for key, default in (item for table in tables for item in table.items()):
        assert key in keys or f"`{key}`" in text
        if default and key in keys and (key, default) != ("fps", "0"):  # which stands for time.fps
            assert value_of(default) in keys[key], key


def test_every_table_is_described(loader):
    assert set(loader) - {"scene", "walls", "wall"} == set(" ".join(SECTIONS.values()).split())
    assert all(f"`{key}`" in section("scenes.md#domain") for key in [*loader["walls"], *loader["wall"]])
    headings = " ".join(re.findall(r"^### (.*)", (ROOT / "docs/scenes.md").read_text(), re.M)).split()
    assert set(loader["scene"]) <= set(headings)


def test_every_command_and_option_is_described(billow):
    page = (ROOT / "docs/command-line.md").read_text()
    for command in re.findall(r"^  ([a-z]+) ", billow("--help").stdout, re.M):
        assert f"`billow {command}" in page
        assert all(option in page for option in re.findall(r" (--[a-z-]+)", billow(command, "--help").stdout))


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
