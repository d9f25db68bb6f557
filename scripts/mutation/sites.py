"""Finds the expressions of a SystemVerilog file that are evaluated at run time."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

TOKEN = re.compile(
    r"""(?P<skipped> //[^\n]* | /\*.*?\*/ | \(\*\s.*?\*\) | `ifndef\ SYNTHESIS.*?`endif
                   | `ifdef\ SYNTHESIS.*?`endif | `define(?:\\\n|[^\n])* )
      | "(?:\\.|[^"\\])*" | \d*'s?[bdho][0-9a-fA-F_]+ | '[01] | [`$]?\w+(?:::\w+)?
      | <<< | >>> | [<>=!]= | && | \|\| | << | >> | \+\+ | -- | \*\* | [+-]: | \S""",
    re.VERBOSE | re.DOTALL,
)
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
CONSTANT_DECLARATIONS = ("parameter", "localparam", "typedef")


@dataclass(frozen=True)
class Token:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Site:
    kind: Literal["value", "register", "condition", "port"]
    tokens: tuple[Token, ...]
    statement: tuple[int, int] = (0, 0)  # of a register: from its name to past the semicolon

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end


def partner(words: list[str], at: int) -> int:
    """The index of the bracket that matches the one at `at`."""
    step = 1 if words[at] in OPENERS else -1
    depth = 0
    while True:
        depth += (words[at] in OPENERS) - (words[at] in CLOSERS)
        if depth == 0:
            return at
        at += step


def target_start(words: list[str], operator: int) -> int:
    at = operator - 1
    while words[at] == "]" or words[at - 1] == ".":
        at = partner(words, at) - 1 if words[at] == "]" else at - 2
    return partner(words, at) if words[at] == "}" else at


def is_generate(words: list[str], opener: int, closer: int) -> bool:
    """Signals are in lower case, and the labels of generate blocks begin with `g_`."""
    has_signal = any(re.fullmatch(r"[a-z]\w*", word) for word in words[opener:closer])
    return not has_signal or "".join(words[closer + 1 : closer + 4]).startswith("begin:g_")


def input_ports(tokens: list[Token], words: list[str], opener: int) -> Iterator[Site]:
    for at in range(opener, partner(words, opener)):
        if words[at] == "." and words[at + 1].endswith("_i") and words[at + 2] == "(":
            yield Site("port", tuple(tokens[at + 3 : partner(words, at + 2)]))


def fields(pattern: tuple[Token, ...]) -> Iterator[Site]:
    """Each value of a `'{...}`, which like a port is often only a wire."""
    words = [token.text for token in pattern]
    start = at = 2
    while at < len(words):
        if words[at] in OPENERS:
            at = partner(words, at)
        elif words[at] in (",", "}"):
            value = pattern[start + 2 * (words[start + 1] == ":") : at]
            yield from fields(value) if value[0].text == "'" else [Site("port", value)]
            start = at + 1
        at += 1


def called_by_constants(sources: Iterable[str]) -> set[str]:
    code = re.sub(r"//.*", "", "\n".join(sources))
    declarations = re.findall(r"\b(?:localparam|parameter)\b[^;]*", code)
    return set(re.findall(r"(\w+)\(", " ".join(declarations)))


def is_constant_function(words: list[str], at: int, known: Collection[str]) -> bool:
    """One that works out sizes returns an `int` or a `bit`, or takes the build."""
    if words[at] != "function":
        return False
    header = words[at : words.index(";", at)]
    return header[2] in ("int", "bit") or "build_t" in header or any(w in known for w in header)


def find_sites(source: str, constant_functions: Collection[str] = ()) -> Iterator[Site]:
    tokens = [Token(m[0], m.start()) for m in TOKEN.finditer(source) if not m["skipped"]]
    words = [token.text for token in tokens]
    at = 0
    while at < len(words):
        if words[at] in CONSTANT_DECLARATIONS:
            at = words.index(";", at)
        elif is_constant_function(words, at, constant_functions):
            at = words.index("endfunction", at)
        elif words[at] in ("=", "<=", "return"):
            end = words.index(";", at)
            value = tuple(tokens[at + 1 : end])
            is_pattern = words[at + 1] == "'"
            if is_pattern:
                yield from fields(value)
            if words[at] == "<=":
                start = tokens[target_start(words, at)].start
                yield Site("register", value[:1] if is_pattern else value, (start, tokens[end].end))
            elif value and not is_pattern:
                yield Site("value", value)
            at = end
        elif words[at] in OPENERS:
            end = partner(words, at)
            if words[at - 1] == "if" and not is_generate(words, at, end):
                yield Site("condition", tuple(tokens[at + 1 : end]))
            elif words[at - 1].startswith("u_"):
                yield from (site for site in input_ports(tokens, words, at) if site.tokens)
            at = end
        at += 1
