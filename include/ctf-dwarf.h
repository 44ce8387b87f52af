/* libctf-dwarf: the C types in a file's DWARF, as libctf dicts. Its functions follow the
   conventions of <ctf-api.h>.

   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef _CTF_DWARF_H
#define _CTF_DWARF_H

#include <ctf-ext.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @family dwarf: Converting DWARF
 *
 * These functions read DWARF 2 to 5 from an object, a kernel module, a static or shared library, an
 * executable or a separate debug file, of any machine. They give an ordinary archive, which
 * ctf_ext_write turns into any format. Several threads may convert at once, and each conversion
 * uses all the cores that LIBCTF_THREADS allows. The result does not depend on their number.
 *
 * A stripped file's debug file is sought as ctf_open seeks it. The second file of dwz, and .dwo and
 * .dwp files, are read if their IDs match. The network is never used.
 */

/* One dict, with all that BTF can hold: parameter names, linkage, tags, 64-bit enumerators and data
   sections. */
#define CTF_DWARF_ANNOTATED 0
/* One dict, with only what CTF can hold. */
#define CTF_DWARF_MERGED 1
/* As ld would make it: a parent, and a child for each unit that defines a name in its own way. */
#define CTF_DWARF_LINKED 2
/* The same, as with CTF_LINK_SHARE_DUPLICATED. Each of a name's rival definitions is then in the
   children of the units that have it. */
#define CTF_DWARF_SEPARATED 3

/* Is told how much of the work is done, on the thread that asked for it. Neither number ever falls,
   and they are equal in the last call and no other. Returns nonzero to cancel. It must not call
   longjmp. */
typedef int ctf_dwarf_progress_f(uint64_t done, uint64_t total, void* arg);

/* Is told the name of a unit that describes anything, in any language. The name is as the compiler
   gave it, and lasts until the call returns. It must not call longjmp. */
typedef void ctf_dwarf_unit_f(const char* name, void* arg);

/* Set size to sizeof(ctf_dwarf_options_t). Zero is the default of every other field. */
typedef struct ctf_dwarf_options {
  size_t size;
  size_t form; /* CTF_DWARF_*. */
  ctf_dwarf_progress_f* progress;
  void* progress_arg;
  /* It is called in the file's order, on the thread that asked, even if no unit has C's types. */
  ctf_dwarf_unit_f* unit;
  void* unit_arg;
} ctf_dwarf_options_t;

/** Converts the DWARF of the file at path. options may be NULL. The caller closes the result with
 * ctf_close, and the file is not used again.
 *
 * The result has every type of every unit that is written in C, and the types of the functions and
 * variables that have symbols. It comes with the file's symbol table, unless that is a static
 * library. Types that are declared inside functions are hidden.
 *
 * Units in other languages are skipped. That, and each kind of type that no format can hold, is one
 * warning on the queue that ctf_errwarning_next reads for a NULL dict. So are the causes of errors.
 *
 * Errors: ECTF_NOCTFDATA if there is no DWARF, or none with C's types; ECTF_FMT if the file is no
 * ELF file or static library; ECTF_CORRUPT for damage, or if a limit is passed; ECTF_NOTSUP for an
 * unknown version or form of DWARF; ECTF_DMODEL for a static library of several machines; ENOENT if
 * the DWARF needs another file that is not found; ECANCELED; EINVAL for bad options; those of open.
 */
ctf_archive_t* ctf_dwarf_open(const char* path, const ctf_dwarf_options_t* options, int* errp);

/** As ctf_dwarf_open, for a descriptor, which stays open. A pipe is read to its end. path is for
 * messages and for finding the files that go with this one, and may be NULL.
 */
ctf_archive_t* ctf_dwarf_fdopen(int fd, const char* path, const ctf_dwarf_options_t* options,
                                int* errp);

#ifdef __cplusplus
}
#endif

#endif
