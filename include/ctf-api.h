/* libctf: read, build, link and write the Compact C Type Format.

   A dict (ctf_dict_t) holds types, each known by an ID, and the variables and symbols that have
   them. A child dict adds to one parent and may use its IDs. An archive (ctf_archive_t) is a
   set of named dicts.

   Unless a function says otherwise:
   - It fails by returning -1, NULL or CTF_ERR, whichever suits its type, and changes nothing.
     The code goes to *errp if it has that parameter, else to ctf_errno of the dict passed in.
     errp may be NULL.  Anything that allocates can fail with ENOMEM.
   - A type ID that names nothing is ECTF_BADID, a parent's ID in a child with no parent is
     ECTF_NOPARENT, and damaged data is ECTF_CORRUPT.
   - Strings passed in are copied. A const string returned belongs to the dict and lasts as long.

   Any number of threads may query a dict or archive while none is changing it. Writing a dict
   counts as changing it.

   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef _CTF_API_H
#define _CTF_API_H

#include <ctf.h>
#include <inttypes.h>
#include <sys/types.h>
#include <zlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles ---- */

typedef struct ctf_dict ctf_dict_t;
typedef struct ctf_archive_internal ctf_archive_t;
typedef struct ctf_next ctf_next_t;
typedef struct ctf_dump_state ctf_dump_state_t;
struct bfd;

typedef unsigned long ctf_id_t;
#define CTF_ERR ((ctf_id_t)-1L)

/* A section of an object file, held in memory at any alignment. */
typedef struct ctf_sect {
  const char* cts_name;
  const void* cts_data;
  size_t cts_size;    /* In bytes. */
  size_t cts_entsize; /* For a symbol table, the size of one symbol. */
} ctf_sect_t;

/* ---- Errors ---- */

/* Every code, in numeric order, with its ctf_errmsg text. Define the two macros to expand it. */
/* clang-format off */
#define _CTF_ERRORS \
  _CTF_FIRST(ECTF_FMT, "File is not in CTF or ELF format.") \
  _CTF_ITEM(ECTF_BFDERR, "BFD error.") \
  _CTF_ITEM(ECTF_CTFVERS, "CTF dict version is too new for libctf.") \
  _CTF_ITEM(ECTF_BFD_AMBIGUOUS, "Ambiguous BFD target.") \
  _CTF_ITEM(ECTF_SYMTAB, "Symbol table uses invalid entry size.") \
  _CTF_ITEM(ECTF_SYMBAD, "Symbol table data buffer is not valid.") \
  _CTF_ITEM(ECTF_STRBAD, "String table data buffer is not valid.") \
  _CTF_ITEM(ECTF_CORRUPT, "File data structure corruption detected.") \
  _CTF_ITEM(ECTF_NOCTFDATA, "File does not contain CTF data.") \
  _CTF_ITEM(ECTF_NOCTFBUF, "Buffer does not contain CTF data.") \
  _CTF_ITEM(ECTF_NOSYMTAB, "Symbol table information is not available.") \
  _CTF_ITEM(ECTF_NOPARENT, "The parent CTF dictionary is needed but unavailable.") \
  _CTF_ITEM(ECTF_DMODEL, "Data model mismatch.") \
  _CTF_ITEM(ECTF_LINKADDEDLATE, "File added to link too late.") \
  _CTF_ITEM(ECTF_ZALLOC, "Failed to allocate (de)compression buffer.") \
  _CTF_ITEM(ECTF_DECOMPRESS, "Failed to decompress CTF data.") \
  _CTF_ITEM(ECTF_STRTAB, "External string table is not available.") \
  _CTF_ITEM(ECTF_BADNAME, "String name offset is corrupt.") \
  _CTF_ITEM(ECTF_BADID, "Invalid type identifier.") \
  _CTF_ITEM(ECTF_NOTSOU, "Type is not a struct or union.") \
  _CTF_ITEM(ECTF_NOTENUM, "Type is not an enum.") \
  _CTF_ITEM(ECTF_NOTSUE, "Type is not a struct, union, or enum.") \
  _CTF_ITEM(ECTF_NOTINTFP, "Type is not an integer, float, or enum.") \
  _CTF_ITEM(ECTF_NOTARRAY, "Type is not an array.") \
  _CTF_ITEM(ECTF_NOTREF, "Type does not reference another type.") \
  _CTF_ITEM(ECTF_NAMELEN, "Buffer is too small to hold type name.") \
  _CTF_ITEM(ECTF_NOTYPE, "No type found corresponding to name.") \
  _CTF_ITEM(ECTF_SYNTAX, "Syntax error in type name.") \
  _CTF_ITEM(ECTF_NOTFUNC, "Symbol table entry or type is not a function.") \
  _CTF_ITEM(ECTF_NOFUNCDAT, "No function information available for function.") \
  _CTF_ITEM(ECTF_NOTDATA, "Symbol table entry does not refer to a data object.") \
  _CTF_ITEM(ECTF_NOTYPEDAT, "No type information available for symbol.") \
  _CTF_ITEM(ECTF_NOLABEL, "No label found corresponding to name.") \
  _CTF_ITEM(ECTF_NOLABELDATA, "File does not contain any labels.") \
  _CTF_ITEM(ECTF_NOTSUP, "Feature not supported.") \
  _CTF_ITEM(ECTF_NOENUMNAM, "Enumerator name not found.") \
  _CTF_ITEM(ECTF_NOMEMBNAM, "Member name not found.") \
  _CTF_ITEM(ECTF_RDONLY, "CTF container is read-only.") \
  _CTF_ITEM(ECTF_DTFULL, "CTF type is full (no more members allowed).") \
  _CTF_ITEM(ECTF_FULL, "CTF container is full.") \
  _CTF_ITEM(ECTF_DUPLICATE, "Duplicate member, enumerator, or variable name.") \
  _CTF_ITEM(ECTF_CONFLICT, "Conflicting type is already defined.") \
  _CTF_ITEM(ECTF_OVERROLLBACK, "Attempt to roll back past a ctf_update.") \
  _CTF_ITEM(ECTF_COMPRESS, "Failed to compress CTF data.") \
  _CTF_ITEM(ECTF_ARCREATE, "Error creating CTF archive.") \
  _CTF_ITEM(ECTF_ARNNAME, "Name not found in CTF archive.") \
  _CTF_ITEM(ECTF_SLICEOVERFLOW, "Overflow of type bitness or offset in slice.") \
  _CTF_ITEM(ECTF_DUMPSECTUNKNOWN, "Unknown section number in dump.") \
  _CTF_ITEM(ECTF_DUMPSECTCHANGED, "Section changed in middle of dump.") \
  _CTF_ITEM(ECTF_NOTYET, "Feature not yet implemented.") \
  _CTF_ITEM(ECTF_INTERNAL, "Internal error: assertion failure.") \
  _CTF_ITEM(ECTF_NONREPRESENTABLE, "Type not representable in CTF.") \
  _CTF_ITEM(ECTF_NEXT_END, "End of iteration.") \
  _CTF_ITEM(ECTF_NEXT_WRONGFUN, "Wrong iteration function called.") \
  _CTF_ITEM(ECTF_NEXT_WRONGFP, "Iteration entity changed in mid-iterate.") \
  _CTF_ITEM(ECTF_FLAGS, "CTF header contains flags unknown to libctf.") \
  _CTF_ITEM(ECTF_NEEDSBFD, "This feature needs a libctf with BFD support.") \
  _CTF_ITEM(ECTF_INCOMPLETE, "Type is not a complete type.") \
  _CTF_ITEM(ECTF_NONAME, "Type name must not be empty.") \
  _CTF_ITEM(ECTF_BADFLAG, "Invalid CTF dict flag specified.")

/* Codes below this one are the system's errno values. */
#define ECTF_BASE 1000

#define _CTF_FIRST(code, text) code = ECTF_BASE
#define _CTF_ITEM(code, text) , code
enum { _CTF_ERRORS };
#undef _CTF_FIRST
#undef _CTF_ITEM
/* clang-format on */

#define ECTF_NERR (ECTF_BADFLAG - ECTF_BASE + 1)

/** @family errors: Error codes, diagnostics and the format's version
 *
 * A failed call leaves a code: an ECTF_ constant or a system errno value. Some also queue a
 * message that says more. The library never prints unless debugging is on.
 */

/** Returns the calling thread's last error on dict, or the dict's last error if this thread has had
 * none. Success does not clear it, so read it only after a failure.
 */
int ctf_errno(ctf_dict_t* dict);

/** Returns the text for an ECTF_ code or an errno value. Do not free it. */
const char* ctf_errmsg(int code);

/** Removes and returns the oldest message queued on dict. A NULL dict selects the process-wide
 * queue, where failed opens report. *is_warning, if wanted, becomes 1 for a warning and 0 for an
 * error. The caller frees the text with free().
 *
 * Errors: ECTF_NEXT_END when the queue is empty, or ENOMEM in its place if a message was dropped
 * for lack of memory. The code goes to the dict only if errp is NULL.
 */
char* ctf_errwarning_next(ctf_dict_t* dict, ctf_next_t** it, int* is_warning, int* errp);

/** Turns debugging output on standard error on or off for the whole process. Setting LIBCTF_DEBUG
 * in the environment turns it on too.
 */
void ctf_setdebug(int enable);

/** Returns nonzero if debugging output is on. */
int ctf_getdebug(void);

/** Returns CTF_VERSION if wanted is 0 or CTF_VERSION.
 *
 * Errors, in errno: EINVAL if wanted is negative; ENOTSUP for any other version.
 */
int ctf_version(int wanted);

/** @family open: Opening files and buffers
 *
 * These accept either byte order, compressed or not, and treat the bytes as untrusted. Those that
 * return an archive also accept a lone dict, which then appears as the only member, ".ctf". On
 * success *errp becomes 0. A failure may queue messages for ctf_errwarning_next with a NULL dict.
 *
 * Bad data gives ECTF_NOCTFBUF (not CTF), ECTF_CTFVERS or ECTF_FLAGS (too new), ECTF_DECOMPRESS,
 * ECTF_BADNAME, ECTF_STRTAB (external strings needed but not given) or ECTF_CORRUPT.
 *
 * Every opener reads a section whole. GNU dicts joined end to end, as gold, lld and mold leave
 * them, are linked in memory. Of joined Sun containers or BTF the first is the member ".ctf" and
 * the others are ".ctf#1", ".ctf#2" and so on. An SHF_COMPRESSED section is inflated if it uses
 * zlib, and gives ECTF_NOTSUP if it uses zstd and the program is not linked with libzstd.
 *
 * ctf_open, ctf_fdopen, ctf_arc_open, ctf_bfdopen and ctf_bfdopen_ctfsect are absent from
 * libctf-nobfd.
 */

/** Opens a raw dict, a CTF archive, or the .ctf section of an ELF file together with its symbols.
 * Sun's CTF and BTF are opened too; see ctf_ext_open. target is a BFD target name, and is normally
 * NULL: the file itself tells its format. Release the result with ctf_close.
 *
 * The members of a static library, thin or not, are linked in memory. For an ELF file without CTF,
 * a debug file is sought by build ID and by .gnu_debuglink. LIBCTF_DEBUG_DIRS lists the debug
 * directories, with colons between them; the default is /usr/lib/debug. A pipe is read to its end.
 *
 * Errors: the errno of opening or reading; ECTF_FMT if the file is none of these; ECTF_NOCTFDATA
 * for an object or library without CTF; ECTF_STRTAB for a debug file whose CTF has names in the
 * main file's .dynstr; ECTF_DMODEL for a library that mixes machines; EFBIG for a pipe that gives
 * more than 1 GiB.
 */
ctf_archive_t* ctf_open(const char* path, const char* target, int* errp);

/** Like ctf_open, but reads fd, from offset 0. The descriptor is neither moved nor closed, except
 * that a pipe or socket is read to its end. path is used in messages and to find a thin library's
 * members and a debug link's file. It may be NULL.
 */
ctf_archive_t* ctf_fdopen(int fd, const char* path, const char* target, int* errp);

/** The same as ctf_open with a NULL target. */
ctf_archive_t* ctf_arc_open(const char* path, int* errp);

/** Opens the .ctf section and the symbols of an object that the caller has opened with libbfd. The
 * section is read before the call returns, and object stays the caller's. Release the result with
 * ctf_close.
 *
 * Only a section named .ctf is taken and no debug link is followed, because ld takes success to
 * mean that the object has that section.
 *
 * Errors: ECTF_NOCTFDATA if there is no such section.
 */
ctf_archive_t* ctf_bfdopen(struct bfd* object, int* errp);

/** Like ctf_bfdopen, but takes the CTF from data and only the symbols from object. The bytes of
 * data are borrowed, and must outlive the archive and its dicts.
 *
 * Errors: ECTF_FMT if data holds no bytes.
 */
ctf_archive_t* ctf_bfdopen_ctfsect(struct bfd* object, const ctf_sect_t* data, int* errp);

/** Opens an archive or a lone dict in memory. symbols and strings are the ELF symbol table and its
 * string table, or NULL. The three structures are copied; their bytes are borrowed, and must
 * outlive the archive and its dicts. Members of an archive are checked as they are opened. Release
 * the result with ctf_arc_close.
 *
 * Errors: as ctf_bufopen.
 */
ctf_archive_t* ctf_arc_bufopen(const ctf_sect_t* data, const ctf_sect_t* symbols,
                               const ctf_sect_t* strings, int* errp);

/** Opens one dict, not an archive, in memory. symbols and strings are the ELF symbol table and its
 * string table, or NULL. The size of a symbol decides the data model, which is otherwise native.
 * The three structures are copied; their bytes are borrowed, and must outlive the dict. Release
 * the result with ctf_dict_close.
 *
 * Joined dicts give the member ".ctf", with a warning on its queue if there are other members.
 *
 * Errors: EINVAL without data, or for symbols without strings; ECTF_SYMTAB unless a symbol is 16
 * or 24 bytes; ECTF_SYMBAD or ECTF_STRBAD for a table with a NULL pointer; ECTF_NOTSUP for symbols
 * with version byte 1 or 2.
 */
ctf_dict_t* ctf_bufopen(const ctf_sect_t* data, const ctf_sect_t* symbols,
                        const ctf_sect_t* strings, int* errp);

/** Like ctf_bufopen, with each section given as a pointer and a size in bytes. A NULL pointer
 * leaves that section out. symbol_size is the size of one symbol.
 */
ctf_dict_t* ctf_simple_open(const char* data, size_t data_size, const char* symbols,
                            size_t symbols_size, size_t symbol_size, const char* strings,
                            size_t strings_size, int* errp);

/** Releases an archive, however it was opened. Dicts taken from it stay usable until they are
 * closed themselves. NULL is ignored.
 */
void ctf_close(ctf_archive_t* archive);

/** The same as ctf_close. */
void ctf_arc_close(ctf_archive_t* archive);

/** @family archive: The dicts in an archive
 *
 * A linked program has a parent dict named ".ctf", and a child for each compilation unit whose
 * types clash with another's. A child is opened with its parent already imported, if the archive
 * has it.
 *
 * Every dict returned here is one reference, which the caller gives up with ctf_dict_close.
 * ctf_archive_next, the lookups and automatic imports share one cached dict for each member.
 */

typedef int ctf_archive_member_f(ctf_dict_t* dict, const char* name, void* arg);
typedef int ctf_archive_raw_member_f(const char* name, const void* bytes, size_t size, void* arg);

/** Returns the number of members, which is 1 for a lone dict. */
size_t ctf_archive_count(const ctf_archive_t* archive);

/** Opens the member called name, or ".ctf" if name is NULL. A real archive gives a separate dict on
 * each call; a lone dict is always the same one.
 *
 * Errors: ECTF_ARNNAME if there is no such member; those of ctf_bufopen.
 */
ctf_dict_t* ctf_dict_open(const ctf_archive_t* archive, const char* name, int* errp);

/** Like ctf_dict_open, but the member uses these symbol and string tables, whose bytes must outlive
 * it. A table with a NULL cts_name counts as absent. An imported parent keeps the archive's
 * tables, and a lone dict ignores both arguments.
 */
ctf_dict_t* ctf_dict_open_sections(const ctf_archive_t* archive, const ctf_sect_t* symbols,
                                   const ctf_sect_t* strings, const char* name, int* errp);

/** Returns the next member in name order, leaving out ".ctf" if skip_parent is nonzero. *name, if
 * wanted, belongs to the archive.
 *
 * Errors: ECTF_NEXT_END at the end; the code of a member that does not open, after which iteration
 * can go on. After ENOMEM it tries that member again.
 */
ctf_dict_t* ctf_archive_next(const ctf_archive_t* archive, ctf_next_t** it, const char** name,
                             int skip_parent, int* errp);

/** Calls visit for each member in name order. The dict is closed when visit returns, so use ctf_ref
 * to keep it. Returns the first nonzero result of visit, 0 if there is none, or -1 if a member
 * does not open.
 */
int ctf_archive_iter(const ctf_archive_t* archive, ctf_archive_member_f* visit, void* arg);

/** Calls visit with the stored bytes of each member, which belong to the archive. Returns the first
 * nonzero result of visit, 0 if there is none, or a negative number if the archive is damaged or
 * is a lone dict.
 */
int ctf_archive_raw_iter(const ctf_archive_t* archive, ctf_archive_raw_member_f* visit, void* arg);

/** Returns the first member that has a type for the symbol at index in the symbol table, and stores
 * that type in *type if wanted.
 *
 * Errors: ECTF_NOSYMTAB; EINVAL if index is out of range; ECTF_NOTYPEDAT if no member has one.
 */
ctf_dict_t* ctf_arc_lookup_symbol(ctf_archive_t* archive, unsigned long index, ctf_id_t* type,
                                  int* errp);

/** Like ctf_arc_lookup_symbol, for the symbol called name. */
ctf_dict_t* ctf_arc_lookup_symbol_name(ctf_archive_t* archive, const char* name, ctf_id_t* type,
                                       int* errp);

/** Returns the next enum, in any member, that has an enumerator called name. Stores the
 * enumerator's value in *value and the member in *dict, each if wanted. The caller closes *dict.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_arc_lookup_enumerator_next(ctf_archive_t* archive, const char* name, ctf_next_t** it,
                                        int64_t* value, ctf_dict_t** dict, int* errp);

/** Declares the byte order of the archive's symbol table: little-endian if nonzero, else
 * big-endian. Tables passed as buffers are taken to be in host order until then. Call it before
 * opening members; it also reaches a lone dict that is already open.
 */
void ctf_arc_symsect_endianness(ctf_archive_t* archive, int little_endian);

/** Drops the archive's cached dicts and symbol lookups. References that the caller holds stay
 * valid.
 */
void ctf_arc_flush_caches(ctf_archive_t* archive);

/** @family dict: Properties and lifetime of a dict
 *
 * A dict is counted: it is freed when its last reference is closed. A child holds a reference to
 * its parent, so handles may be closed in any order.
 */

/* Data models: the sizes of int, long and pointers. */
#define CTF_MODEL_ILP32 1
#define CTF_MODEL_LP64 2
#ifdef _LP64
#define CTF_MODEL_NATIVE CTF_MODEL_LP64
#else
#define CTF_MODEL_NATIVE CTF_MODEL_ILP32
#endif

/* For ctf_dict_set_flag: ctf_add_enumerator refuses a name that is already in use. */
#define CTF_STRICT_NO_DUP_ENUMERATORS 0x1

/** Takes another reference to dict, to be given up with ctf_dict_close. */
void ctf_ref(ctf_dict_t* dict);

/** Gives up one reference. The last frees the dict and every string borrowed from it. NULL is
 * ignored.
 */
void ctf_dict_close(ctf_dict_t* dict);

/** Makes parent the parent of child in place of any other, and takes a reference to it. NULL
 * detaches the parent. Names are not compared; a child with no parent name gets "PARENT". Import
 * into a new dict before adding types to it: later, the import is refused. Returns 0.
 *
 * Split BTF is read here, and loses its types again when it is detached. Once it has added types,
 * it cannot leave its parent.
 *
 * Errors: EINVAL for the wrong base of split BTF, if the two are one dict, or if child is not yet a
 * child and has added types, or if parent's IDs reach into child's range; ECTF_DMODEL if their data
 * models differ.
 */
int ctf_import(ctf_dict_t* child, ctf_dict_t* parent);

/** Returns the imported parent, or NULL. No reference is taken, so do not close it. */
ctf_dict_t* ctf_parent_dict(ctf_dict_t* dict);

/** Returns the name that dict records for its parent, or NULL. */
const char* ctf_parent_name(ctf_dict_t* dict);

/** Sets the parent name, which is how a child finds its parent in an archive. Only ctf_import makes
 * a dict a child. Returns 0.
 */
int ctf_parent_name_set(ctf_dict_t* dict, const char* name);

/** Returns the name of the compilation unit that dict describes, or NULL. */
const char* ctf_cuname(ctf_dict_t* dict);

/** Sets the name of the compilation unit. Returns 0. */
int ctf_cuname_set(ctf_dict_t* dict, const char* name);

/** Returns the data model, CTF_MODEL_ILP32 or CTF_MODEL_LP64. */
int ctf_getmodel(ctf_dict_t* dict);

/** Sets the data model, which decides the size of pointers. Do so before ctf_import. Returns 0.
 *
 * Errors: EINVAL for an unknown model.
 */
int ctf_setmodel(ctf_dict_t* dict, int model);

/** Returns 1 if flag is on and 0 if it is off.
 *
 * Errors: ECTF_BADFLAG for an unknown flag.
 */
int ctf_dict_get_flag(ctf_dict_t* dict, uint64_t flag);

/** Turns flag on (1) or off (0). The only flag is CTF_STRICT_NO_DUP_ENUMERATORS. It starts off, and
 * is neither written out nor inherited. Returns 0.
 *
 * Errors: ECTF_BADFLAG for any other flag or value.
 */
int ctf_dict_set_flag(ctf_dict_t* dict, uint64_t flag, int value);

/** Returns the pointer last given to ctf_setspecific, or NULL. */
void* ctf_getspecific(ctf_dict_t* dict);

/** Stores a pointer for the caller. The library never follows or frees it. */
void ctf_setspecific(ctf_dict_t* dict, void* data);

/** Returns the archive that dict was opened through, or NULL. No reference is taken. */
ctf_archive_t* ctf_get_arc(const ctf_dict_t* dict);

/** Returns the section that dict was opened from. Adding and writing do not change it. The bytes
 * are borrowed.
 */
ctf_sect_t ctf_getdatasect(const ctf_dict_t* dict);

/** Returns the symbol table in use, whose bytes are borrowed. Without one, cts_data is NULL. */
ctf_sect_t ctf_getsymsect(const ctf_dict_t* dict);

/** Returns the strings of the symbol table in use, whose bytes are borrowed. Without a symbol
 * table, cts_data is NULL.
 */
ctf_sect_t ctf_getstrsect(const ctf_dict_t* dict);

/** Declares the byte order of the dict's symbol table: little-endian if nonzero, else big-endian. A
 * table passed as a buffer is taken to be in host order until then, whatever the dict's own order.
 */
void ctf_symsect_endianness(ctf_dict_t* dict, int little_endian);

/** @family lookup: Finding types by name or by symbol
 *
 * A lookup tries the dict and then its parent. Names find only root types. Struct, union and enum
 * tags each have a name space; all other names, enumerators included, share a fourth.
 */

/** Returns the type written as name: an optional "struct", "union" or "enum", an identifier or the
 * exact name of a base type, then any number of stars. Qualifiers and storage classes before the
 * name or after a star are ignored. An enumerator gives its enum.
 *
 * If that finds nothing, name is read as a C type name, such as "unsigned long", "char const *",
 * "short [2][3]" or "void (*)(int, ...)". A type with exactly the qualifiers written is preferred
 * to one that lacks some. The dict must hold the type: none is made.
 *
 * Errors: ECTF_NOTYPE if there is no such type; ECTF_SYNTAX if no name is left; EINVAL for NULL.
 */
ctf_id_t ctf_lookup_by_name(ctf_dict_t* dict, const char* name);

/** Returns the type of the variable called name.
 *
 * Errors: ECTF_NOTYPEDAT if there is none.
 */
ctf_id_t ctf_lookup_variable(ctf_dict_t* dict, const char* name);

/** Returns the root enum that has an enumerator called name, and stores the value in *value if
 * wanted.
 *
 * Errors: ECTF_NOENUMNAM if there is none; ECTF_DUPLICATE if another enumerator or a type shares
 * the name.
 */
ctf_id_t ctf_lookup_enumerator(ctf_dict_t* dict, const char* name, int64_t* value);

/** Returns the next enum, root or not, that has an enumerator called name, and stores the value in
 * *value if wanted. The parent is not searched.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_lookup_enumerator_next(ctf_dict_t* dict, const char* name, ctf_next_t** it,
                                    int64_t* value);

/** Returns the type of the data object or function at index in the symbol table.
 *
 * Errors: ECTF_NOSYMTAB; EINVAL if index is out of range; ECTF_NOTYPEDAT if the symbol has no
 * type, or cannot be told from others of its name; ECTF_SYMTAB if the table has changed since a Sun
 * dict was written for it.
 */
ctf_id_t ctf_lookup_by_symbol(ctf_dict_t* dict, unsigned long index);

/** Returns the type of the data object or function called name. A dict with symbol indexes, such as
 * a compiler writes, needs no symbol table for this.
 *
 * Errors: ECTF_NOTYPEDAT if the symbol is unknown or has no type.
 */
ctf_id_t ctf_lookup_by_symbol_name(ctf_dict_t* dict, const char* name);

/** @family type: Properties of a type
 *
 * To resolve a type is to strip its typedefs and qualifiers. A function that resolves fails with
 * ECTF_NONREPRESENTABLE on reaching ID 0 or a CTF_K_UNKNOWN, and with ECTF_CORRUPT on a loop.
 */

/* How the bits of an integer, float or bit-field are read. */
typedef struct ctf_encoding {
  uint32_t cte_format; /* CTF_INT_ bits, or a CTF_FP_ value. */
  uint32_t cte_offset; /* The first bit of the value. */
  uint32_t cte_bits;   /* Its width. */
} ctf_encoding_t;

typedef struct ctf_arinfo {
  ctf_id_t ctr_contents; /* The element type. */
  ctf_id_t ctr_index;    /* The subscript type. */
  uint32_t ctr_nelems;
} ctf_arinfo_t;

/** Returns the CTF_K_ kind of type, without resolving it. A slice reports the kind of its base. */
int ctf_type_kind(ctf_dict_t* dict, ctf_id_t type);

/** Like ctf_type_kind, but a forward reports the kind that it declares. */
int ctf_type_kind_forwarded(ctf_dict_t* dict, ctf_id_t type);

/** Returns the first type beneath type, or type itself, that is neither a typedef nor a qualifier.
 */
ctf_id_t ctf_type_resolve(ctf_dict_t* dict, ctf_id_t type);

/** Returns the type directly beneath a pointer, typedef, qualifier or slice.
 *
 * Errors: ECTF_NOTREF for other kinds.
 */
ctf_id_t ctf_type_reference(ctf_dict_t* dict, ctf_id_t type);

/** Returns a pointer to type, or failing that to its resolved type. Only the dict that owns the
 * target is searched.
 *
 * Errors: ECTF_NOTYPE if there is none.
 */
ctf_id_t ctf_type_pointer(ctf_dict_t* dict, ctf_id_t type);

/** Returns the size in bytes of the resolved type, which is 0 for a function. An enum has its
 * recorded size, or always 4 under LIBCTF_COMPAT=gnu.
 *
 * Errors: ECTF_INCOMPLETE for a forward.
 */
ssize_t ctf_type_size(ctf_dict_t* dict, ctf_id_t type);

/** Returns the alignment in bytes of the resolved type. CTF does not record it, so it is inferred:
 * a struct has the largest alignment among its members, lowered where the offsets or size show
 * packing. Under LIBCTF_COMPAT=gnu it has its first member's.
 *
 * Errors: ECTF_INCOMPLETE for a forward; ECTF_NONREPRESENTABLE if the layout fits more than one
 * alignment. Outside an ELF file, the rules of x86-64 are assumed.
 */
ssize_t ctf_type_align(ctf_dict_t* dict, ctf_id_t type);

/** Fills in *encoding for an integer, float, enum or slice, without resolving it. A slice has its
 * base's format and its own offset and width. An enum is signed, with width 0. Returns 0.
 *
 * Errors: ECTF_NOTINTFP for other kinds.
 */
int ctf_type_encoding(ctf_dict_t* dict, ctf_id_t type, ctf_encoding_t* encoding);

/** Fills in *info for an array, without resolving it. Dimensions nest as they are stored, which for
 * GCC before 14 is inside out; ctf_ext_array_bounds gives the true ones. Returns 0.
 *
 * Errors: ECTF_NOTARRAY for other kinds.
 */
int ctf_array_info(ctf_dict_t* dict, ctf_id_t type, ctf_arinfo_t* info);

/** Returns nonzero if type is in the range of IDs that parents use, whether or not it exists. */
int ctf_type_isparent(ctf_dict_t* dict, ctf_id_t type);

/** Returns nonzero if type is in the range of IDs that children use, whether or not it exists. */
int ctf_type_ischild(ctf_dict_t* dict, ctf_id_t type);

/** Orders two types by the dict that owns them and then by ID. Returns a negative number, 0 or a
 * positive number. 0 means the very same type, even if one side reaches it through a child.
 */
int ctf_type_cmp(ctf_dict_t* left_dict, ctf_id_t left, ctf_dict_t* right_dict, ctf_id_t right);

/** Returns 1 if the resolved types are the same or match, else 0. Integers and floats match by
 * encoding, pointers by target, arrays by length, element and subscript, structs and unions by
 * name and size, and enums and forwards by name. Any enum matches any integer.
 *
 * Errors: ENOMEM, or ECTF_CORRUPT for pointers or arrays that loop, with a result of 0.
 */
int ctf_type_compat(ctf_dict_t* left_dict, ctf_id_t left, ctf_dict_t* right_dict, ctf_id_t right);

/** @family name: The name of a type
 *
 * The raw name is the identifier stored with a type. The full name spells out the whole type, with
 * tags, qualifiers, stars, bounds and arguments. It is for display, and is not always a valid C
 * declarator.
 */

/** Returns the full name, which the caller frees with free().
 *
 * Errors: ECTF_BADID if the name would have to mention ID 0.
 */
char* ctf_type_aname(ctf_dict_t* dict, ctf_id_t type);

/** Writes the full name to buffer, terminated, and returns its whole length. A result of size or
 * more means that it was cut short, which also sets ECTF_NAMELEN. buffer may be NULL if size is 0.
 */
ssize_t ctf_type_lname(ctf_dict_t* dict, ctf_id_t type, char* buffer, size_t size);

/** Writes the full name to buffer and returns buffer.
 *
 * Errors: ECTF_NAMELEN if it does not fit.
 */
char* ctf_type_name(ctf_dict_t* dict, ctf_id_t type, char* buffer, size_t size);

/** Returns the raw name, which is "" for a type without one. It belongs to the dict. */
const char* ctf_type_name_raw(ctf_dict_t* dict, ctf_id_t type);

/** Returns a copy of the raw name, which the caller frees with free(). */
char* ctf_type_aname_raw(ctf_dict_t* dict, ctf_id_t type);

/** @family member: Members of structs, unions and enums
 *
 * These resolve the type first, and those for enums see through slices too. Offsets are in bits.
 * Members come in stored order, and an unnamed one has the name "".
 */

typedef struct ctf_membinfo {
  ctf_id_t ctm_type;
  unsigned long ctm_offset; /* In bits. */
} ctf_membinfo_t;

/* For ctf_member_next: enter unnamed structs and unions. */
#define CTF_MN_RECURSE 0x1

typedef int ctf_member_f(const char* name, ctf_id_t type, unsigned long bit_offset, void* arg);
typedef int ctf_visit_f(const char* name, ctf_id_t type, unsigned long bit_offset, int depth,
                        void* arg);
typedef int ctf_enum_f(const char* name, int value, void* arg);

/** Returns the number of direct members of a struct or union, or of enumerators of an enum.
 *
 * Errors: ECTF_NOTSUE for other kinds, slices included.
 */
int ctf_member_count(ctf_dict_t* dict, ctf_id_t type);

/** Fills in *info for the member called name. Unnamed members are searched too, and the offset
 * counts from the start of type. Returns 0.
 *
 * Errors: ECTF_NOTSOU unless type is a struct or union; ECTF_NOMEMBNAM if there is no such member.
 */
int ctf_member_info(ctf_dict_t* dict, ctf_id_t type, const char* name, ctf_membinfo_t* info);

/** Returns the offset of the next member, and stores its name and type where wanted. With
 * CTF_MN_RECURSE in flags, an unnamed struct or union is followed by its own members, whose
 * offsets count from the start of type.
 *
 * Errors: ECTF_NEXT_END at the end; ECTF_NOTSOU.
 */
ssize_t ctf_member_next(ctf_dict_t* dict, ctf_id_t type, ctf_next_t** it, const char** name,
                        ctf_id_t* member_type, int flags);

/** Calls visit for each direct member. Returns its first nonzero result, or 0.
 *
 * Errors: ECTF_NOTSOU.
 */
int ctf_member_iter(ctf_dict_t* dict, ctf_id_t type, ctf_member_f* visit, void* arg);

/** Calls visit for type, with name "" and depth 0, and then depth first for the members of every
 * struct and union within it. Arrays and pointers are not entered. IDs are passed unresolved, and
 * offsets count from the start of type. Returns the first nonzero result of visit, or 0.
 */
int ctf_type_visit(ctf_dict_t* dict, ctf_id_t type, ctf_visit_f* visit, void* arg);

/** Returns the name of the first enumerator that has value.
 *
 * Errors: ECTF_NOTENUM; ECTF_NOENUMNAM if none has it.
 */
const char* ctf_enum_name(ctf_dict_t* dict, ctf_id_t type, int value);

/** Stores the value of the enumerator called name in *value, if wanted. Returns 0.
 *
 * Errors: ECTF_NOTENUM; ECTF_NOENUMNAM if there is no such enumerator.
 */
int ctf_enum_value(ctf_dict_t* dict, ctf_id_t type, const char* name, int* value);

/** Returns the name of the next enumerator, and stores its value in *value if wanted.
 *
 * Errors: ECTF_NEXT_END at the end; ECTF_NOTENUM.
 */
const char* ctf_enum_next(ctf_dict_t* dict, ctf_id_t type, ctf_next_t** it, int* value);

/** Calls visit for each enumerator. Returns its first nonzero result, or 0.
 *
 * Errors: ECTF_NOTENUM.
 */
int ctf_enum_iter(ctf_dict_t* dict, ctf_id_t type, ctf_enum_f* visit, void* arg);

/** @family function: Function signatures
 *
 * A signature is reached through a function type or through a function's symbol. A trailing "..."
 * is a flag, and never counts as an argument.
 */

typedef struct ctf_funcinfo {
  ctf_id_t ctc_return;
  uint32_t ctc_argc;
  uint32_t ctc_flags; /* CTF_FUNC_VARARG or 0. */
} ctf_funcinfo_t;

#define CTF_FUNC_VARARG 0x1

/** Fills in *info for the resolved type. Returns 0.
 *
 * Errors: ECTF_NOTFUNC unless it is a function.
 */
int ctf_func_type_info(ctf_dict_t* dict, ctf_id_t type, ctf_funcinfo_t* info);

/** Stores the argument types of the resolved type in args, at most capacity of them. Returns 0.
 *
 * Errors: ECTF_NOTFUNC unless it is a function.
 */
int ctf_func_type_args(ctf_dict_t* dict, ctf_id_t type, uint32_t capacity, ctf_id_t* args);

/** Like ctf_func_type_info, for the symbol at index in the symbol table.
 *
 * Errors: those of ctf_lookup_by_symbol; ECTF_NOTFUNC for anything but a function, even a pointer
 * to one.
 */
int ctf_func_info(ctf_dict_t* dict, unsigned long index, ctf_funcinfo_t* info);

/** Like ctf_func_type_args, for the symbol at index in the symbol table.
 *
 * Errors: as ctf_func_info.
 */
int ctf_func_args(ctf_dict_t* dict, unsigned long index, uint32_t capacity, ctf_id_t* args);

/** @family iterate: Iterating over types, variables and symbols
 *
 * Every function whose name ends in _next works alike. Start with a ctf_next_t pointer set to NULL
 * and pass its address on each call. At the end the call fails with ECTF_NEXT_END, frees the
 * iterator and resets the pointer. To stop sooner, call ctf_next_destroy. An iterator given to
 * another function fails with ECTF_NEXT_WRONGFUN, and one given another dict or archive with
 * ECTF_NEXT_WRONGFP; it survives both.
 *
 * The _iter functions call back instead, and stop at the first nonzero result. No iteration goes
 * on into the parent.
 */

typedef int ctf_type_f(ctf_id_t type, void* arg);
typedef int ctf_type_all_f(ctf_id_t type, int is_root, void* arg);
typedef int ctf_variable_f(const char* name, ctf_id_t type, void* arg);

/** Returns the next type in ID order, leaving out non-root types unless with_nonroot is nonzero.
 * *is_root, if wanted, becomes 1 for a root type and 0 for any other.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_type_next(ctf_dict_t* dict, ctf_next_t** it, int* is_root, int with_nonroot);

/** Calls visit for each root type in ID order. Returns its first nonzero result, or 0. */
int ctf_type_iter(ctf_dict_t* dict, ctf_type_f* visit, void* arg);

/** Calls visit for each type, root or not, in ID order. Returns its first nonzero result, or 0. */
int ctf_type_iter_all(ctf_dict_t* dict, ctf_type_all_f* visit, void* arg);

/** Returns the type of the next variable, and stores its name in *name if wanted. Stored variables
 * come first, then added ones in order of addition.
 *
 * Errors: ECTF_NEXT_END at the end; ECTF_NOPARENT in a child with no parent.
 */
ctf_id_t ctf_variable_next(ctf_dict_t* dict, ctf_next_t** it, const char** name);

/** Calls visit for each variable. Returns its first nonzero result, or 0.
 *
 * Errors: ECTF_NOPARENT in a child with no parent.
 */
int ctf_variable_iter(ctf_dict_t* dict, ctf_variable_f* visit, void* arg);

/** Returns the type of the next function symbol if functions is nonzero, else of the next data
 * symbol, and stores its name in *name if wanted. Stored symbols without an index are seen only if
 * the dict has a symbol table.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_symbol_next(ctf_dict_t* dict, ctf_next_t** it, const char** name, int functions);

/** Returns a blank iterator, or NULL if memory runs out. Free it with ctf_next_destroy. No _next
 * function accepts it: they start from NULL.
 */
ctf_next_t* ctf_next_create(void);

/** Returns an independent iterator at the same position, or NULL if memory runs out. Run it to the
 * end or free it with ctf_next_destroy.
 */
ctf_next_t* ctf_next_copy(ctf_next_t* it);

/** Frees an iterator that has not reached its end. NULL is ignored. */
void ctf_next_destroy(ctf_next_t* it);

/** @family label: Labels
 *
 * A label names all the types up to some ID. Only old producers write labels, and they are dropped
 * when a dict is written or linked.
 */

typedef struct ctf_lblinfo {
  ctf_id_t ctb_type; /* The last type that the label covers. */
} ctf_lblinfo_t;

typedef int ctf_label_f(const char* name, const ctf_lblinfo_t* info, void* arg);

/** Returns the name of the last label.
 *
 * Errors: ECTF_NOLABELDATA if there are no labels.
 */
const char* ctf_label_topmost(ctf_dict_t* dict);

/** Fills in *info for the label called name. Returns 0.
 *
 * Errors: ECTF_NOLABELDATA if there are no labels; ECTF_NOLABEL if none has that name.
 */
int ctf_label_info(ctf_dict_t* dict, const char* name, ctf_lblinfo_t* info);

/** Calls visit for each label in stored order. Returns its first nonzero result, or 0.
 *
 * Errors: ECTF_NOLABELDATA if there are no labels.
 */
int ctf_label_iter(ctf_dict_t* dict, ctf_label_f* visit, void* arg);

/** Steps to the next label and stores its name in *name, if wanted. The result is -1 only on
 * failure. GNU libctf declares this function but does not define it.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
int ctf_label_next(ctf_dict_t* dict, ctf_next_t** it, const char** name);

/** @family dump: A dict as text
 *
 * This is the text that objdump --ctf and readelf --ctf print.
 */

typedef enum ctf_sect_names {
  CTF_SECT_HEADER = 0,
  CTF_SECT_LABEL = 1,
  CTF_SECT_OBJT = 2,
  CTF_SECT_FUNC = 3,
  CTF_SECT_VAR = 4,
  CTF_SECT_TYPE = 5,
  CTF_SECT_STR = 6,
  /* An index is dumped with the section that it indexes. */
  CTF_SECT_OBJTIDX = CTF_SECT_OBJT,
  CTF_SECT_FUNCIDX = CTF_SECT_FUNC
} ctf_sect_names_t;

typedef char* ctf_dump_decorate_f(ctf_sect_names_t section, char* line, void* arg);

/** Returns the next item of section, which may span lines and which the caller frees with free().
 * Start with *state NULL. At the end the result is NULL, ctf_errno is 0, and *state has been freed
 * and reset. An item that cannot be described is left out with a queued warning.
 *
 * decorate, unless NULL, gets each line without its newline. It returns that same pointer, or a
 * replacement from malloc() which the library frees.
 *
 * Errors: ECTF_DUMPSECTUNKNOWN; ECTF_DUMPSECTCHANGED if section changes before the end.
 */
char* ctf_dump(ctf_dict_t* dict, ctf_dump_state_t** state, ctf_sect_names_t section,
               ctf_dump_decorate_f* decorate, void* arg);

/** @family add: Adding types
 *
 * Any dict can be added to, and what is added can be queried at once. The types that a dict was
 * opened with cannot change: altering one, or adding a root type under its name, is ECTF_RDONLY.
 *
 * visibility is CTF_ADD_ROOT, for a type that name lookups find, or CTF_ADD_NONROOT; anything else
 * is EINVAL. Each call returns a new ID unless it says otherwise, even for a type that is there
 * already, and a newer root type takes over an older one's name. A NULL or empty name means none.
 * A referenced type must exist or be 0. ECTF_FULL means that the IDs have run out.
 */

#define CTF_ADD_NONROOT 0
#define CTF_ADD_ROOT 1

/** Returns an empty dict with the native data model. Release it with ctf_dict_close. */
ctf_dict_t* ctf_create(int* errp);

/** Adds an integer type. Its size is the width in whole bytes, rounded up to a power of two.
 *
 * Errors: EINVAL for a NULL encoding; ECTF_NONAME; EOVERFLOW for an offset above 255 or a width
 * above 65535.
 */
ctf_id_t ctf_add_integer(ctf_dict_t* dict, uint32_t visibility, const char* name,
                         const ctf_encoding_t* encoding);

/** Like ctf_add_integer, for a floating-point type. */
ctf_id_t ctf_add_float(ctf_dict_t* dict, uint32_t visibility, const char* name,
                       const ctf_encoding_t* encoding);

/** Adds the type of a bit-field: base, with the offset and width in encoding. cte_format is
 * ignored.
 *
 * Errors: EINVAL for a NULL encoding; ECTF_SLICEOVERFLOW for an offset or width above 255;
 * ECTF_NOTINTFP unless base resolves to an integer, float or enum.
 */
ctf_id_t ctf_add_slice(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base,
                       const ctf_encoding_t* encoding);

/** Adds a pointer to target.
 *
 * Errors: EINVAL if target is CTF_ERR or above CTF_MAX_TYPE.
 */
ctf_id_t ctf_add_pointer(ctf_dict_t* dict, uint32_t visibility, ctf_id_t target);

/** Adds base qualified with const.
 *
 * Errors: as ctf_add_pointer.
 */
ctf_id_t ctf_add_const(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base);

/** Adds base qualified with volatile.
 *
 * Errors: as ctf_add_pointer.
 */
ctf_id_t ctf_add_volatile(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base);

/** Adds base qualified with restrict.
 *
 * Errors: as ctf_add_pointer.
 */
ctf_id_t ctf_add_restrict(ctf_dict_t* dict, uint32_t visibility, ctf_id_t base);

/** Adds name as a typedef of base.
 *
 * Errors: ECTF_NONAME; those of ctf_add_pointer.
 */
ctf_id_t ctf_add_typedef(ctf_dict_t* dict, uint32_t visibility, const char* name, ctf_id_t base);

/** Adds an array.
 *
 * Errors: EINVAL for a NULL info; ECTF_BADID if the subscript type is 0; ECTF_INCOMPLETE if it is
 * a forward.
 */
ctf_id_t ctf_add_array(ctf_dict_t* dict, uint32_t visibility, const ctf_arinfo_t* info);

/** Replaces the element type, subscript type and length of an added array. Returns 0.
 *
 * Errors: ECTF_BADID if array is not an array, or is the parent's and would refer to the child;
 * ECTF_RDONLY.
 */
int ctf_set_array(ctf_dict_t* dict, ctf_id_t array, const ctf_arinfo_t* info);

/** Adds a function type with the info->ctc_argc argument types in args, which are copied.
 *
 * Errors: EINVAL for a NULL info, unknown flags or missing args; EOVERFLOW beyond CTF_MAX_VLEN
 * arguments.
 */
ctf_id_t ctf_add_function(ctf_dict_t* dict, uint32_t visibility, const ctf_funcinfo_t* info,
                          const ctf_id_t* args);

/** Declares a tag of kind CTF_K_STRUCT, CTF_K_UNION or CTF_K_ENUM. If dict itself already has a
 * root type with that tag, returns that instead.
 *
 * Errors: ECTF_NOTSUE for other kinds; ECTF_NONAME.
 */
ctf_id_t ctf_add_forward(ctf_dict_t* dict, uint32_t visibility, const char* name, uint32_t kind);

/** Adds a stand-in for a type that CTF cannot describe. A root one of the same name is returned
 * again.
 *
 * Errors: ECTF_CONFLICT if it is to be root and another kind of type has the name.
 */
ctf_id_t ctf_add_unknown(ctf_dict_t* dict, uint32_t visibility, const char* name);

/** Adds an empty struct. A root struct takes the place and the ID of a root forward to it that was
 * added to the same dict.
 */
ctf_id_t ctf_add_struct(ctf_dict_t* dict, uint32_t visibility, const char* name);

/** Like ctf_add_struct, with a size in bytes. Members can raise the size but never lower it. */
ctf_id_t ctf_add_struct_sized(ctf_dict_t* dict, uint32_t visibility, const char* name, size_t size);

/** Like ctf_add_struct, for a union. */
ctf_id_t ctf_add_union(ctf_dict_t* dict, uint32_t visibility, const char* name);

/** Like ctf_add_struct_sized, for a union. */
ctf_id_t ctf_add_union_sized(ctf_dict_t* dict, uint32_t visibility, const char* name, size_t size);

/** Like ctf_add_struct, for an enum of four bytes. */
ctf_id_t ctf_add_enum(ctf_dict_t* dict, uint32_t visibility, const char* name);

/** Returns a new slice of the root enum called name, first adding the enum if it is missing or only
 * a forward.
 *
 * Errors: as ctf_add_slice.
 */
ctf_id_t ctf_add_enum_encoded(ctf_dict_t* dict, uint32_t visibility, const char* name,
                              const ctf_encoding_t* encoding);

/** Copies type, and all that it refers to, from source, and returns its ID in dict. A named root
 * type that dict already has is reused if the two agree, and so is a type copied earlier from the
 * same handle. Function types lose their names. Unknown types and ID 0 are copied where a member
 * or a function refers to them. Errors are set on dict.
 *
 * Errors: ECTF_CONFLICT if dict gives a name a different meaning; ECTF_NONREPRESENTABLE if type
 * resolves to an unknown type.
 */
ctf_id_t ctf_add_type(ctf_dict_t* dict, ctf_dict_t* source, ctf_id_t type);

/** @family populate: Adding members, variables and symbols, and undoing additions
 *
 * Members and enumerators go into types that were added; a type that the dict was opened with is
 * ECTF_RDONLY. Given a child and one of its parent's types, these functions change the parent.
 * ECTF_DTFULL means that a type has CTF_MAX_VLEN members already. All but ctf_snapshot return 0 on
 * success.
 */

/* A point that ctf_rollback can return to. Treat the fields as private. */
typedef struct ctf_snapshot_id {
  unsigned long dtd_id;
  unsigned long snapshot_id;
} ctf_snapshot_id_t;

/** Adds a member after the one added last, at the next byte that suits its alignment: that of
 * ctf_type_align, or for a struct that of its first member if larger. Bit-fields are not packed
 * together and no tail padding is added, so use ctf_add_member_offset to match a compiler.
 *
 * Errors: those of ctf_add_member_offset; ECTF_INCOMPLETE if this member or the last is a forward;
 * ECTF_NONREPRESENTABLE if the last is of unknown type.
 */
int ctf_add_member(ctf_dict_t* dict, ctf_id_t container, const char* name, ctf_id_t type);

/** Adds a member at bit_offset, and grows the container to hold it. An offset of (unsigned long) -1
 * places it as ctf_add_member does. Members of a union are always at 0. name may be NULL.
 *
 * Errors: ECTF_NOTSOU unless container is itself a struct or union; ECTF_DUPLICATE if a direct
 * member has the name; ECTF_BADID if container is the parent's and type the child's.
 */
int ctf_add_member_offset(ctf_dict_t* dict, ctf_id_t container, const char* name, ctf_id_t type,
                          unsigned long bit_offset);

/** Adds a bit-field: a non-root slice of type, and a member that has it.
 *
 * Errors: ECTF_NOTINTFP unless type is itself an integer, float or enum; those of ctf_add_slice
 * and ctf_add_member_offset.
 */
int ctf_add_member_encoded(ctf_dict_t* dict, ctf_id_t container, const char* name, ctf_id_t type,
                           unsigned long bit_offset, const ctf_encoding_t encoding);

/** Adds an enumerator to an enum, or to the enum beneath a slice.
 *
 * Errors: EINVAL for a NULL name; ECTF_NOTENUM; ECTF_DUPLICATE if the name is in use and
 * CTF_STRICT_NO_DUP_ENUMERATORS is on.
 */
int ctf_add_enumerator(ctf_dict_t* dict, ctf_id_t type, const char* name, int value);

/** Adds a variable, which is found by name and needs no symbol.
 *
 * Errors: ECTF_DUPLICATE if dict itself has one of that name; ECTF_NONREPRESENTABLE if type
 * resolves to an unknown type.
 */
int ctf_add_variable(ctf_dict_t* dict, const char* name, ctf_id_t type);

/** Records the type of the data symbol called name.
 *
 * Errors: ECTF_DUPLICATE if dict itself has a data or function symbol of that name.
 */
int ctf_add_objt_sym(ctf_dict_t* dict, const char* name, ctf_id_t type);

/** Records the type of the function symbol called name.
 *
 * Errors: ECTF_DUPLICATE, as for ctf_add_objt_sym; ECTF_NOTFUNC unless type is itself a function.
 */
int ctf_add_func_sym(ctf_dict_t* dict, const char* name, ctf_id_t type);

/** Returns a mark for ctf_rollback, which may be used many times and needs no freeing. */
ctf_snapshot_id_t ctf_snapshot(ctf_dict_t* dict);

/** Removes the types, variables and symbols added since mark. Their IDs will be used again. Changes
 * to older types are undone too: members, enumerators, defined forwards and ctf_set_array.
 *
 * Errors: ECTF_OVERROLLBACK if mark was itself rolled away; ECTF_RDONLY if types that the dict was
 * opened with would go.
 */
int ctf_rollback(ctf_dict_t* dict, ctf_snapshot_id_t mark);

/** Sets the point that ctf_discard returns to. Queries and writes never need it. */
int ctf_update(ctf_dict_t* dict);

/** Like ctf_rollback, to the last ctf_update, or if there has been none to the dict as it was
 * created or opened.
 */
int ctf_discard(ctf_dict_t* dict);

/** @family write: Writing dicts and archives
 *
 * Output is CTF_VERSION_3 in host byte order, or in the opposite order if
 * LIBCTF_WRITE_FOREIGN_ENDIAN is in the environment. A dict can still be queried, changed and
 * written after a write, but no other thread may use it during one.
 *
 * An opened dict is encoded afresh. It keeps its IDs, its symbols and CTF_F_ARRNELEMS, takes in the
 * strings that it borrowed from an ELF file, and loses its labels.
 *
 * A dict is compressed when its size, header included, is at least threshold: 0 means always and
 * (size_t) -1 never.
 */

/** Returns the dict's bytes, which the caller frees with free(), and stores their number in *size.
 *
 * Errors: ECTF_COMPRESS.
 */
unsigned char* ctf_write_mem(ctf_dict_t* dict, size_t* size, size_t threshold);

/** Writes the dict uncompressed at the position of fd, which stays open. Returns 0.
 *
 * Errors: the errno of writing.
 */
int ctf_write(ctf_dict_t* dict, int fd);

/** Like ctf_write, but everything after the header is a zlib stream.
 *
 * Errors: ECTF_COMPRESS; the errno of writing.
 */
int ctf_compress_write(ctf_dict_t* dict, int fd);

/** Writes the uncompressed form of the dict to a gzip stream, which stays open. Returns 0.
 *
 * Errors: the errno of writing.
 */
int ctf_gzwrite(ctf_dict_t* dict, gzFile stream);

/** Creates or replaces the file at path with an archive of count dicts, each under the matching
 * entry of names. The data model is the first dict's. A child must have its parent's member name
 * as its parent name to be imported on opening. The dicts stay the caller's.
 *
 * Returns 0, or a positive error code rather than -1. Messages are queued on the first dict.
 * A failure leaves an existing file as it was. Its hard links and open descriptors see the new
 * contents; see ctf_ext_replace_file.
 */
int ctf_arc_write(const char* path, ctf_dict_t** dicts, size_t count, const char** names,
                  size_t threshold);

/** Like ctf_arc_write, but writes to fd from offset 0. The file is not truncated, and fd stays
 * open, positioned after the archive.
 */
int ctf_arc_write_fd(int fd, ctf_dict_t** dicts, size_t count, const char** names,
                     size_t threshold);

/** @family link: Linking dicts
 *
 * A link turns its inputs into one parent, which holds each agreed type once, and a child for
 * each input that has conflicting types. Make the output dict with ctf_create, then call
 * ctf_link_add_ctf for each input, ctf_link, optionally ctf_link_add_strtab and
 * ctf_link_add_linker_symbol, then ctf_link_shuffle_syms and ctf_link_write. Messages are queued
 * on the output dict. Functions that return int return 0 on success.
 *
 * Every reference keeps the type that its input gave it, so the parent has hidden copies of the
 * conflicting types that it cites. LIBCTF_COMPAT=gnu gives GNU's result instead.
 *
 * Large links use several threads, at most LIBCTF_THREADS if that is set in the environment. The
 * result is the same for any number, and callbacks run on the caller's thread.
 */

/* Flags for ctf_link. */
#define CTF_LINK_SHARE_UNCONFLICTED 0x0       /* The parent gets every type that it can. */
#define CTF_LINK_SHARE_DUPLICATED 0x1         /* It gets only those that several inputs have. */
#define CTF_LINK_NONDEDUP 0x2                 /* Has no effect. */
#define CTF_LINK_EMPTY_CU_MAPPINGS 0x4        /* Every mapping target gets a child, if empty. */
#define CTF_LINK_OMIT_VARIABLES_SECTION 0x8   /* Variables are left out. */
#define CTF_LINK_NO_FILTER_REPORTED_SYMS 0x10 /* Unreported symbols are kept. */

/* A symbol of the linked program. */
typedef struct ctf_link_sym {
  const char* st_name; /* NULL if the name is given by st_nameidx. */
  size_t st_nameidx;   /* An offset reported through ctf_link_add_strtab. */
  int st_nameidx_set;  /* Nonzero if st_nameidx is meant. */
  uint32_t st_symidx;  /* The position in the symbol table. */
  uint32_t st_shndx;
  uint32_t st_type; /* An ELF STT_ value. */
  uint32_t st_value;
} ctf_link_sym_t;

typedef const char* ctf_link_strtab_string_f(uint32_t* offset, void* arg);
typedef char* ctf_link_memb_name_changer_f(ctf_dict_t* member, const char* name, void* arg);
typedef int ctf_link_variable_filter_f(ctf_dict_t* input, const char* name, ctf_id_t type,
                                       void* arg);

/** Adds every dict in input to the link. On success output owns the archive, and closes it. If
 * input is NULL, ctf_link opens the file called name, and skips it if it has no CTF. A second
 * archive under one name is known to CU mappings as "name#N", where N inputs came before it.
 *
 * Errors: EINVAL for a NULL name; ECTF_LINKADDEDLATE after ctf_link; ECTF_NEEDSBFD for a NULL
 * input in libctf-nobfd.
 */
int ctf_link_add_ctf(ctf_dict_t* output, ctf_archive_t* input, const char* name);

/** Sends the conflicting types of the input added under the name from to the child called to.
 * Mapping an input again replaces its target. Inputs may share a child: of their types with one
 * name, the later are then hidden.
 *
 * Errors: EINVAL for a NULL name; ECTF_LINKADDEDLATE after ctf_link.
 */
int ctf_link_add_cu_mapping(ctf_dict_t* output, const char* from, const char* to);

/** Has ctf_link call filter for each would-be variable, with its input dict and its type there. A
 * nonzero result leaves the variable out. NULL removes the filter.
 */
int ctf_link_set_variable_filter(ctf_dict_t* output, ctf_link_variable_filter_f* filter, void* arg);

/** Has ctf_link_write call changer for each member when it writes an archive. changer returns NULL
 * to keep the name, or a new one from malloc() which the library frees. The dict that it is given
 * is always output. Renaming the parent also changes its children's parent name.
 */
void ctf_link_set_memb_name_changer(ctf_dict_t* output, ctf_link_memb_name_changer_f* changer,
                                    void* arg);

/** Links the types, variables and symbols of the inputs into output and its children, then closes
 * the inputs. flags is a set of CTF_LINK_ bits. Having no inputs is not an error.
 *
 * Types that output already has keep their IDs. Afterwards all of its types are read-only, as in an
 * opened dict, earlier snapshots are void, and another ctf_link keeps the result. A failed link
 * leaves output as it was, and queues a message that names the input at fault.
 *
 * Errors: the code of an input that does not open; ECTF_NOPARENT for an input child that needs a
 * missing parent; ECTF_BADID for a reference to no type; ECTF_CORRUPT for a cycle of types that
 * passes through no struct or union tag.
 */
int ctf_link(ctf_dict_t* output, int flags);

/** Reports the program's ELF string table, so that the CTF can refer to its strings rather than
 * repeat them. next_string is called until it returns NULL; each time it returns one string and
 * stores that string's offset.
 */
int ctf_link_add_strtab(ctf_dict_t* output, ctf_link_strtab_string_f* next_string, void* arg);

/** Reports one symbol of the program, in any order. *symbol is copied. Only defined, named data
 * objects and functions count. Each report of a name, one for each symbol version, gets its type.
 */
int ctf_link_add_linker_symbol(ctf_dict_t* output, ctf_link_sym_t* symbol);

/** Ends the reporting of symbols and fixes their order. Unless CTF_LINK_NO_FILTER_REPORTED_SYMS was
 * given, ctf_link_write then keeps the types of reported symbols only.
 */
int ctf_link_shuffle_syms(ctf_dict_t* output);

/** Returns the result of the link, a lone dict if there are no children and else an archive, and
 * stores its length in *size. The caller frees it with free(). threshold applies to each dict as
 * in ctf_write_mem. Unless LIBCTF_COMPAT is "gnu", a dict of 1 MiB or more is compressed in
 * parallel shards, which form one zlib stream.
 */
unsigned char* ctf_link_write(ctf_dict_t* output, size_t* size, size_t threshold);

/** @family deprecated: Older names
 *
 * These remain so that older programs build and run.
 */

struct ctf_file;
typedef struct ctf_dict ctf_file_t;

/** The same as ctf_dict_close. */
void ctf_file_close(ctf_file_t* dict);

/** The same as ctf_parent_dict. */
ctf_dict_t* ctf_parent_file(ctf_dict_t* dict);

/** The same as ctf_dict_open. */
ctf_dict_t* ctf_arc_open_by_name(const ctf_archive_t* archive, const char* name, int* errp);

/** The same as ctf_dict_open_sections. */
ctf_dict_t* ctf_arc_open_by_name_sections(const ctf_archive_t* archive, const ctf_sect_t* symbols,
                                          const ctf_sect_t* strings, const char* name, int* errp);

#ifdef __cplusplus
}
#endif

#endif
