"""The slips that a clock gate's enable can have. All of them are planted, whatever the seed."""

import re
from collections.abc import Iterator
from pathlib import Path

from .edits import Edit, find_edits
from .sites import Site, find_sites

GATE = re.compile(r"^ *weft_clock_gate +(\w+) *\([^;]*?\.enable_i\s*\(\s*", re.MULTILINE)


def assignments(source: str, signal: str) -> list[Site]:
    starts = {found.end() for found in re.finditer(rf"(?<![.\w]){signal}\s*<?=\s*", source)}
    return [site for site in find_sites(source) if site.span[0] in starts]


def origins(sources: dict[str, str], file: str, site: Site) -> Iterator[tuple[str, Site]]:
    """Follows a plain wire to its logic, also into the module that drives it."""
    if len(site.tokens) > 1:
        yield file, site
        return
    signal = site.tokens[0].text
    driver = rf"^ *(weft_\w+)\s[^;]*?\.(\w+_o)\s*\({signal}\)"
    if port := re.search(driver, sources[file], re.MULTILINE):
        file, signal = next(name for name in sources if Path(name).stem == port[1]), port[2]
    for assignment in assignments(sources[file], signal):
        yield from origins(sources, file, assignment)


def slips(sources: dict[str, str], home: str, enable: Site) -> Iterator[tuple[str, Site, Edit]]:
    yield home, enable, Edit("stuck on", *enable.span, "1'b1")
    yield home, enable, Edit("stuck off", *enable.span, "1'b0")
    for file, site in origins(sources, home, enable):
        source = sources[file]
        yield from ((file, site, edit) for edit in find_edits(source, site))
        signals = [token.text for token in site.tokens if token.text.isidentifier()]
        for term in (term for signal in signals for term in assignments(source, signal)):
            edits = find_edits(source, term)
            yield from ((file, term, edit) for edit in edits if edit.kind == "lost term")


def enable_slips(sources: dict[str, str]) -> Iterator[tuple[str, str, Site, Edit]]:
    """The gate, and the file and place of each slip in its enable or in that enable's terms."""
    for file, source in sources.items():
        for gate in GATE.finditer(source):
            (enable,) = (site for site in find_sites(source) if site.span[0] == gate.end())
            for slip in slips(sources, file, enable):
                yield f"{Path(file).stem}.{gate[1]}", *slip
