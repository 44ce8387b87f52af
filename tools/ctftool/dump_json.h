// A file's contents as JSON, in the form that the manual page describes.
#pragma once

#include "input.h"

/// Reports failure. The output is well formed even then.
bool dump_json(const struct input* input);
