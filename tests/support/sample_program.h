/* Three units for ctf_ext_arc_combine, with every kind of detail and declaration.

   a.c   int; struct s { int a; }; struct s*; enum wide { SMALL = 1, HUGE = 1 << 40 };
         typedef int counter_t; int walk(struct s* from, int count); static struct s state;
         counter_t source_name asm("renamed"); a function type that nothing has
   b.c   int; struct s { int a, b; }; long; long outside(void), which is undefined;
         static struct s state; __thread long local
   c.c   int; struct s as in a.c */
#ifndef TESTS_SAMPLE_PROGRAM_H
#define TESTS_SAMPLE_PROGRAM_H

#include <ctf-ext.h>

#include "raw_dict.h"
#include "raw_elf.h"

enum { A_INT = 1, A_STRUCT, A_POINTER, A_ENUM, A_COUNTER, A_WALK, A_UNUSED, A_TYPES = A_UNUSED };
enum { B_INT = 1, B_STRUCT, B_LONG, B_OUTSIDE };

/* Indexes in the symbol table. Those before the last are declared, in this order. */
enum {
  SYMBOL_WALK = 1,
  SYMBOL_ALIAS, /* Of walk. */
  SYMBOL_A_STATE,
  SYMBOL_B_STATE,
  SYMBOL_RENAMED,
  SYMBOL_LOCAL,
  SYMBOL_OUTSIDE,
  SYMBOL_UNTYPED,
};

/* The positions of a.c's details. */
enum {
  DETAIL_USER,
  DETAIL_SMALL,
  DETAIL_HUGE,
  DETAIL_SIGN,
  DETAIL_GUARDED,
  DETAIL_FROM,
  DETAIL_COUNT,
  SAMPLE_DETAILS
};

/* The program points to the other fields, which a test may change. */
typedef struct {
  ctf_ext_program_t program;
  ctf_ext_unit_t units[3];
  ctf_ext_detail_t details[SAMPLE_DETAILS];
  ctf_ext_detail_t tags[2]; /* Of walk: "hot" on its count, and "kfunc". */
  ctf_ext_declaration_t declarations[SYMBOL_OUTSIDE];
  ctf_ext_data_section_t sections[2];
  ctf_sect_t symbols, strings;
} sample_program;

/* All of it, texts too, is writable scratch memory. */
sample_program* sample_program_as(int form, raw_elf_class elf_class);
/* For a 64-bit machine with the host's byte order. */
sample_program* new_sample_program(int form);

/* Its records and strings. */
ctf_ext_unit_t unit_of(const raw_dict* raw, const char* name);

#endif
