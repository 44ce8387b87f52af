"""Runs a compiler's GNU ld on a chosen libctf."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness


class Linker:
    def __init__(self, compiler, library):
        # The reference compiler's own ld is not the system's.
        is_reference = compiler.name == "reference-gcc"
        self._driver = harness.find_compiler("gcc") if is_reference else compiler
        self._ld = harness.require_program(self._driver.run("-print-prog-name=ld").strip())
        self._library = library

    def _loaded(self, environment):
        """The soname by which ld asks for libctf, and the file that it gets."""
        listing = harness.run([self._ld], env=environment | {"LD_TRACE_LOADED_OBJECTS": "1"})
        found = re.search(r"(libctf\S*) => (/.*) \(0x", listing)
        return found.groups() if found else harness.skip(f"{self._ld} has no shared libctf")

    def link(self, inputs, output, *flags):
        """Links without a C library, which cross compilers may lack. Returns what ld printed."""
        environment = self._library.environment()
        wanted = self._library.directory / "libctf.so.0"
        with tempfile.TemporaryDirectory() as aliases:
            # Debian's cross linkers each have a libctf under a soname of their own.
            soname, _ = self._loaded(environment)
            (Path(aliases) / soname).symlink_to(wanted)
            environment["LD_LIBRARY_PATH"] = f"{aliases}:{self._library.directory}"
            _, loaded = self._loaded(environment)
            if not wanted.samefile(loaded):
                sys.exit(f"{self._ld} loads {loaded} instead of {wanted}")
            command = [*self._driver.command, "-nostdlib", *flags, *inputs, "-o", output]
            result = subprocess.run(command, env=environment, capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"linking {output}: status {result.returncode}\n{result.stderr}")
        return result.stdout + result.stderr

    def link_quietly(self, inputs, output, *flags):
        """Returns the output's path; ends the test if ld prints anything."""
        if printed := self.link(inputs, output, *flags):
            sys.exit(f"linking {output}: {printed}")
        return output

    def link_shared(self, inputs, output):
        return self.link_quietly(inputs, output, "-shared")
