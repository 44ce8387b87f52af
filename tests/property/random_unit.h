/* Random dicts that resemble the compiled files of one program. */

#ifndef TESTS_PROPERTY_RANDOM_UNIT_H
#define TESTS_PROPERTY_RANDOM_UNIT_H

#include "common.h"

/* Units of one program share most declarations; the others differ under the same names, or are
   opaque. Structs hold earlier types by value, and point to any tag, which makes cycles. */
ctf_dict_t* random_unit(uint64_t program, unsigned unit);

#endif
