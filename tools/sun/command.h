// The three commands. Each program is one of them, for one system.
#pragma once

namespace tools {

struct System;

int run_ctfconvert(const System& system, int argc, char** argv);
int run_ctfmerge(const System& system, int argc, char** argv);
int run_ctfdump(const System& system, int argc, char** argv);

extern const System illumos_system;
extern const System freebsd_system;
extern const System netbsd_system;

} // namespace tools
