"""Each library still exports every function of the release, under the same version."""

from pathlib import Path

import harness

released = [line.split() for line in Path(__file__).with_name("exports.txt").open()]
checks = harness.Checks()
for library in ("libctf", "libctf-nobfd"):
    path = harness.our_library().directory / f"{library}.so.0"
    command = [harness.require_program("readelf"), "--dyn-syms", "--dynamic", "--wide", path]
    listing = harness.run(command, env=harness.plain_environment())
    checks.expect(f"soname: [{library}.so.0]" in listing, f"{library} has another soname")
    # A later release may make another version of a function the default.
    exported = set(listing.replace("@@", "@").split())
    for owner, symbol in released:
        if owner == library:
            checks.expect(symbol.replace("@@", "@") in exported, f"{library} lacks {symbol}")
checks.finish()
