/* Everything that a test file needs. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <ctf-api.h>
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "assertions.h"
#include "listing.h"
#include "raw_archive.h"
#include "raw_dict.h"
#include "raw_elf.h"
#include "runner.h"
#include "scratch.h"

#endif
