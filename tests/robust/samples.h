/* Small files that use every feature. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include <ctf-ext.h>

#include "linking.h"

enum { SAMPLE_STRUCT = 2, SAMPLE_POINTER, SAMPLE_ENUM, SAMPLE_FUNCTION, SAMPLE_UNION };

/* Units of different `size` disagree about "struct s". */
raw_dict* sample_unit(const char* cu_name, unsigned size);
/* Names the symbols of a sample unit. */
raw_symtab* sample_symbols(void);
/* A sample unit and a child of it, "a.c". */
byte_span sample_archive(void);
byte_span sample_object(byte_span ctf);
/* A static library of two sample objects. */
byte_span sample_library(byte_span one, byte_span other);
/* What ctf_ext_write gives. The size of the options need not be set. */
byte_span converted(ctf_dict_t* dict, ctf_ext_write_options_t options);

#endif
