"""What meson.build tells these tests about the build."""

import os
from pathlib import Path

CC = os.environ["CC"].split()
CXX = os.environ["CXX"].split()
SANITIZE = os.environ["LIBCTF_SANITIZE"]
SANITIZED = SANITIZE != "none"
SOURCE_DIR = Path(os.environ["LIBCTF_SOURCE_DIR"])
INCLUDE_DIR = SOURCE_DIR / "include"
LIBRARY_DIR = Path(os.environ["LIBCTF_LIBRARY_DIR"])
SONAMES = ("libctf.so.0", "libctf-nobfd.so.0")
# The path of the shared libctf-dwarf, if it was built.
DWARF_LIBRARY = Path(path) if (path := os.environ["LIBCTF_DWARF_LIBRARY"]) else None

# meson points this at the build, but ld and readelf must not run on the library that they judge.
os.environ.pop("LD_LIBRARY_PATH", None)
