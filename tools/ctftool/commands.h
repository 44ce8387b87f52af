// The commands. Each reports its own errors, and returns whether it succeeded.
#pragma once

#include "options.h"

bool run_show(const struct options* options);
bool run_dump(const struct options* options);
bool run_check(const struct options* options);
bool run_link(const struct options* options);
bool run_convert(const struct options* options);
