"""The files, include folders and defines of a design, with its `.f` lists unfolded."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import yosys
from activity import BadInput

LIST_ENDINGS = (".f", ".vc", ".flist", ".lst")
WITH_VALUES = ("-f", "-F", "-v", "-y", "-I", "-D", "--top", "--top-module", "-top", "-timescale")
COMMENT = re.compile(r"/\*.*?\*/|(?:^|(?<=\s))(?://|#)[^\n]*", re.DOTALL)


@dataclass
class Sources:
    base: Path  # where the user's relative paths start
    files: list[Path] = field(default_factory=list)
    includes: list[Path] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)  # as slang's arguments
    copies: dict[Path, Path] = field(default_factory=dict)  # that Yosys reads in place of files

    def add(self, path: Path, open_lists: tuple[Path, ...] = ()) -> None:
        if not path.is_file():
            raise BadInput(f"{self.shown(path)}: no such file")
        if path.suffix.lower() in LIST_ENDINGS:
            self.add_list(path, open_lists)
        elif path.resolve() not in self.files:
            self.files.append(path.resolve())

    def add_list(self, path: Path, open_lists: tuple[Path, ...]) -> None:
        if path.resolve() in open_lists:
            raise BadInput("it lists itself")
        try:
            text = COMMENT.sub(" ", path.read_text("utf-8-sig", "surrogateescape"))
            if "\0" in text:
                raise BadInput("a file list must be plain text, not UTF-16")
            words = shlex.split(re.sub(r"\$\((\w+)\)", r"${\1}", text).replace("\\\n", " "))
            self.add_words(words[::-1], path.parent, (*open_lists, path.resolve()))
        except (BadInput, ValueError, OSError) as error:
            raise BadInput(f"{self.shown(path)}: {error}") from None

    def add_words(self, stack: list[str], folder: Path, open_lists: tuple[Path, ...]) -> None:
        # Simulators differ on whether a list's paths start beside it or where they run.
        def find(word: str) -> Path:
            path = Path(os.path.expandvars(word)).expanduser()
            if unset := re.search(r"\$\{?(\w+)", str(path)):
                raise BadInput(f"{word}: the environment does not set {unset[1]}")
            places = [place / path for place in (folder, self.base) if (place / path).exists()]
            if not places:
                raise BadInput(f"{word}: no such file or folder")
            return places[0]

        while stack:
            word = stack.pop()
            if word in WITH_VALUES:
                if not stack:
                    raise BadInput(f"{word} needs a value")
                flag, values = word, [stack.pop()]
            elif word.startswith("+"):
                flag, *values = word.strip("+").split("+")
            elif word.startswith("-"):
                flag, values = word[:2], [word[2:]] if word[:2] in ("-I", "-D") else []
            else:
                flag, values = "", [word]
            for value in values:
                if flag == "":
                    self.add(find(value), open_lists)
                elif flag in ("-f", "-F"):
                    self.add_list(find(value), open_lists)
                elif flag in ("-I", "incdir"):
                    self.includes.append(find(value))
                elif flag in ("-D", "define"):
                    self.defines.append(value)
                elif flag in ("-v", "-y"):
                    self.libraries.append(f"{flag} {yosys.quoted(find(value))}")
                elif flag == "libext":
                    self.libraries.append(f"-Y {quoted(value)}")

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        whole = Path(os.path.normpath(path))
        whole = next((file for file, copy in self.copies.items() if copy == whole), whole)
        return str(whole.relative_to(self.base) if whole.is_relative_to(self.base) else whole)

    def arguments(self, parameters: list[str]) -> list[str]:
        """For a command file of slang's. Like a simulator, it lets macros outlast their file."""
        folders = dict.fromkeys([*self.includes, self.base, *(file.parent for file in self.files)])
        return [
            "--single-unit --libraries-inherit-macros --compat vcs --timescale 1ns/1ps",
            "--allow-use-before-declare --relax-enum-conversions",
            *(f"-I {yosys.quoted(folder)}" for folder in folders),
            *(f"-D {quoted(define)}" for define in self.defines),
            *(f"-G {quoted(parameter)}" for parameter in parameters),
            *self.libraries,
            *(yosys.quoted(self.copies.get(file, file)) for file in self.files),
        ]


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
