/* What this library offers beyond GNU libctf's interface. Functions here are named ctf_ext_*, so
   that no GNU release can collide with them, and follow the conventions of <ctf-api.h>.

   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef _CTF_EXT_H
#define _CTF_EXT_H

#include <ctf-api.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @family version: Which library this is
 *
 * The macros give the release that a program is compiled with. CTF_EXT_VERSION is one number for
 * comparisons, such as 10203 for 1.2.3. GNU's headers have none of them.
 */

#define CTF_EXT_VERSION_MAJOR 0
#define CTF_EXT_VERSION_MINOR 2
#define CTF_EXT_VERSION_PATCH 0
#define CTF_EXT_VERSION                                                                            \
  (CTF_EXT_VERSION_MAJOR * 10000 + CTF_EXT_VERSION_MINOR * 100 + CTF_EXT_VERSION_PATCH)
#define CTF_EXT_VERSION_STRING "0.2.0"

/** Returns CTF_EXT_VERSION_STRING as it was when the library was compiled. Do not free it.
 *
 * A program that loads libctf.so.0 with dlopen can look for this function with dlsym. GNU's library
 * lacks it. So does release 0.1.0 of this one, which has ctf_ext_dialect.
 */
const char* ctf_ext_library_version(void);

/** @family dialect: Dialects and conversion
 *
 * Every opener reads GNU's dialect, Sun's (version 2 from illumos, Solaris and the BSDs, and
 * version 3 from FreeBSD) and Linux's BTF. These functions tell them apart and write any of them.
 */

#define CTF_EXT_DIALECT_GNU 1
#define CTF_EXT_DIALECT_SUN 2
#define CTF_EXT_DIALECT_BTF 3

#define CTF_EXT_ORDER_HOST 0
#define CTF_EXT_ORDER_LITTLE 1
#define CTF_EXT_ORDER_BIG 2

#define CTF_EXT_FORMAT_GNU_V3 0
#define CTF_EXT_FORMAT_SUN_V2 1
#define CTF_EXT_FORMAT_FREEBSD_V3 2
#define CTF_EXT_FORMAT_BTF 3

#define CTF_EXT_FROM_ANY 0
#define CTF_EXT_FROM_CTF 1
#define CTF_EXT_FROM_BTF 2
#define CTF_EXT_FROM_SUN 3

/** As ctf_open, but reads only what from names: CTF_EXT_FROM_CTF for GNU's dialect and Sun's, or
 * CTF_EXT_FROM_BTF. With CTF_EXT_FROM_ANY, as in ctf_open, a file that has both gives its CTF.
 * CTF_EXT_FROM_SUN reads Sun's dialect alone. libctf-nobfd lacks this function.
 *
 * Errors: those of ctf_open; ECTF_NOCTFDATA if the file has only the other; EINVAL for a bad from.
 */
ctf_archive_t* ctf_ext_open(const char* path, int from, int* errp);

/** As ctf_ext_open, for a descriptor as ctf_fdopen takes it. libctf-nobfd lacks this function. */
ctf_archive_t* ctf_ext_fdopen(int fd, const char* path, int from, int* errp);

/** As ctf_ext_open, for an ELF file in memory, such as a member of a static library. No debug file
 * is sought, and the bytes are not used again. name is for messages, and may be NULL. libctf-nobfd
 * lacks this function.
 */
ctf_archive_t* ctf_ext_open_image(const void* image, size_t size, const char* name, int from,
                                  int* errp);

/** Returns the dialect that dict was opened from, as a CTF_EXT_DIALECT_* value. A created dict is
 * GNU's, and so is a merged or combined one unless it has BTF's annotations.
 */
int ctf_ext_dialect(ctf_dict_t* dict);

/** Returns the version byte of the file: 1 for BTF, 2 or 3 for Sun's dialect, and CTF_VERSION_1
 * to CTF_VERSION_3, which are 1 to 4, for GNU's.
 */
int ctf_ext_version(ctf_dict_t* dict);

/** Returns the byte order of the file: CTF_EXT_ORDER_LITTLE or CTF_EXT_ORDER_BIG. */
int ctf_ext_byte_order(ctf_dict_t* dict);

/** Returns the CTF_EXT_FORMAT_* in which ctf_ext_write keeps all that dict holds: the format that
 * it was opened from or, for an older version, the current one of its dialect.
 */
int ctf_ext_format(ctf_dict_t* dict);

/* Later releases may add fields at the end. */
typedef struct ctf_ext_format_info {
  const char* name;          /* As a user would type it, such as "freebsd". */
  int dialect;               /* CTF_EXT_DIALECT_*. */
  const char* dialect_name;  /* One lower-case word, such as "sun". */
  const char* dialect_title; /* As in a sentence, such as "Sun". */
  const char* section_name;  /* The ELF section that holds it. */
  unsigned section_alignment;
  /* Nonzero if symbols are known only by their order in the symbol table. */
  int needs_symbol_table;
  /* Nonzero if one file can hold a parent and its children. */
  int has_archives;
  /* Nonzero if it has a compression of its own. */
  int has_compression;
  /* The CTF_EXT_FROM_* value that chooses it. Sections of different values can share a file. */
  int from;
  /* The ELF section that can hold an outline of a child's parent, or NULL. */
  const char* outline_section;
  /* The ELF sections that cite its type IDs or strings, up to a NULL. */
  const char* const* dependent_sections;
  /* The most members, enumerators or parameters that one type can have. */
  unsigned most_items;
} ctf_ext_format_info_t;

/** Describes a CTF_EXT_FORMAT_* value, or returns NULL if this release has no such format. Formats
 * are numbered from 0 without gaps. The description is static.
 */
const ctf_ext_format_info_t* ctf_ext_format_info(int format);

/** Returns 1 if dict is stored with its format's own compression, and 0 if not. */
int ctf_ext_is_compressed(ctf_dict_t* dict);

/** Returns 1 if the data model of dict came from an ELF file or a symbol table, and 0 if it is only
 * assumed. A raw dict records none, and an archive records that of the linker that wrote it.
 */
int ctf_ext_model_is_known(ctf_dict_t* dict);

/** Returns the data model of the ELF file or static library that archive was opened from:
 * CTF_MODEL_ILP32 or CTF_MODEL_LP64. For anything else it returns 0. It opens no member.
 */
int ctf_ext_arc_file_model(const ctf_archive_t* archive);

/** Returns the label of the parent that dict was made against, or NULL if it records none. The
 * string belongs to dict.
 */
const char* ctf_ext_parent_label(ctf_dict_t* dict);

/* How a format that can name its symbols uses a symbol table. The entries follow its order; or they
   have names, and leave out what a reader with that table would give to the wrong symbol; or they
   do so for a reader that sees only its global symbols. */
#define CTF_EXT_SYMBOLS_IN_ORDER 0
#define CTF_EXT_SYMBOLS_NAMED 1
#define CTF_EXT_SYMBOLS_NAMED_FOR_DYNSYM 2

/* Whether BTF is fitted to what a Linux kernel loads. By default it is, unless all its types come
   from BTF. */
#define CTF_EXT_KERNEL_DEFAULT 0
#define CTF_EXT_KERNEL_FIT 1
#define CTF_EXT_KERNEL_IGNORE 2

/* A name for the types up to last_type, which is an ID in the dict being written, or 0 for all. */
typedef struct ctf_ext_label {
  const char* name;
  ctf_id_t last_type;
} ctf_ext_label_t;

/* These flags make what Sun's own tools make, and are only for Sun's formats. */

/* Leave out each function type that no type cites, a qualifier on an array whose elements have it
   too, and the type of a bit-field that repeats another. A dict of Sun's dialect keeps them all. */
#define CTF_EXT_WRITE_LEAN 0x1
/* An enum that is only declared becomes one without enumerators. */
#define CTF_EXT_WRITE_EMPTY_ENUMS 0x2
/* An enum loses the enumerators that the format has no room for. No warning is queued. */
#define CTF_EXT_WRITE_CUT_ENUMS 0x4
/* Use only those types of parent that its label parent_label covers. */
#define CTF_EXT_WRITE_UP_TO_LABEL 0x8
/* Write no child, but the types and labels of parent under their IDs, and then what it lacks. A
   symbol that only parent has a type for keeps that. */
#define CTF_EXT_WRITE_APPEND 0x10

/* A member to follow the last of a struct or union, whose size stays as it is. */
typedef struct ctf_ext_member {
  ctf_id_t container;
  const char* name;
  ctf_id_t type;
  uint64_t bit_offset;
} ctf_ext_member_t;

/* Set size to sizeof(ctf_ext_write_options_t). Zero is the default of every other field. */
typedef struct ctf_ext_write_options {
  size_t size;
  int format;     /* CTF_EXT_FORMAT_*. */
  int byte_order; /* CTF_EXT_ORDER_*. */
  int compress;
  int symbol_order; /* The byte order of symbols: CTF_EXT_ORDER_*. */
  /* An ELF symbol table and its strings. For GNU's dialect, name it ".dynsym" if it is that. */
  const ctf_sect_t* symbols;
  const ctf_sect_t* strings;
  /* In ascending order, to replace the dict's own. NULL keeps those. */
  const ctf_ext_label_t* labels;
  size_t label_count;
  /* Write a child of this dict, which holds only the types that this dict lacks. */
  ctf_dict_t* parent;
  /* For a child. The defaults are what the dict records, and the last label of parent. */
  const char* parent_name;
  const char* parent_label;
  size_t symbol_form; /* CTF_EXT_SYMBOLS_*. */
  size_t kernel;      /* CTF_EXT_KERNEL_*. */
  /* For Sun's formats: CTF_EXT_WRITE_* values, and a member that only the result has. */
  size_t flags;
  const ctf_ext_member_t* extra_member;
} ctf_ext_write_options_t;

/** Returns the dict's bytes in the format that options ask for, and stores their number in *size.
 * The caller frees them with free(). NULL options give GNU's format in the host's byte order. The
 * dict does not change.
 *
 * With symbols, the symbol sections follow that table's order, unless symbol_form says otherwise.
 * Without, GNU's format names its symbols, and Sun's formats follow the table that the dict was
 * opened with.
 *
 * Sun's formats have no variables and no CU name, and need a symbol table for the types of symbols.
 * Whatever is dropped for those reasons is a warning on the dict's queue. Bit-fields become
 * integers. Arrays nest outermost first, which can add types. Type IDs are kept, unless parent or
 * CTF_EXT_WRITE_LEAN is set, or a hidden type must trade places with the root type of its name. A
 * child refers to its parent as this function writes that with the same format and flags, so import
 * the parent first.
 *
 * BTF that was opened is written back with its IDs and records as they were, and added types
 * follow. Any other dict's types get new IDs. A child, and a dict with parent set, becomes split
 * BTF. BTF has no compression and no labels. CTF drops BTF's annotations, so later IDs move down.
 * In both directions, each kind of loss is one warning.
 *
 * Errors: ECTF_FULL for too many types, ECTF_DTFULL for too many members, enumerators or arguments,
 * and EOVERFLOW for too high an offset, each with a queued message that names the type and the
 * limit; ECTF_BADID for a reference or label that leads to no type; ECTF_NOLABEL if parent lacks
 * the label that it is to be used up to; EINVAL for bad options, if parent is set and either dict
 * is another's child, or if a flag about parent is set and that is not of Sun's dialect.
 */
unsigned char* ctf_ext_write(ctf_dict_t* dict, const ctf_ext_write_options_t* options,
                             size_t* size);

/** Gives the file at path these contents or, on failure, leaves it as it was. Returns 0 or an errno
 * value.
 *
 * The bytes go to a new file in the same directory, which is flushed to disk and then renamed. The
 * calling thread's signals wait until it is renamed or removed. A symbolic link stays, and its
 * target is replaced. A device or a pipe is written to directly.
 *
 * A file is written in place if it has hard links, if this process has it open or any process has
 * it open for writing, if a new file would lack its owner or extended attributes, or if it cannot
 * be renamed over. A failure then puts the old bytes back, unless the disk refuses that too.
 *
 * The file takes the owner and mode of the open file like. If like is -1 it keeps its own, and a
 * new file gets those that creat would give.
 */
int ctf_ext_replace_file(const char* path, const void* data, size_t size, int like);

/** @family merge: Merging dicts into one
 *
 * A link gives a parent and children. A merge gives one dict, as formats without archives need.
 */

/** Returns a new dict with the types, variables and symbols of count dicts and of their parents.
 * The caller closes it with ctf_dict_close. The dicts do not change, and may be closed first. As
 * after a link, the types are read-only and more can be added.
 *
 * Equal types become one, differing types of a name stand side by side, and every reference leads
 * to exactly the type that its source had. Of the root types of one name, the definition that most
 * dicts have as root stays so, and the others are hidden. The result does not depend on the number
 * of threads.
 *
 * A forward becomes a definition if its tag has only that one, or if equal structs, unions or
 * typedefs in other dicts have that definition in its place. Where they have several, it stays a
 * forward. In Sun's dialect, an enum of the size of int that has no enumerators counts as a
 * forward.
 *
 * A variable or symbol that has one type in all the dicts is kept once. If its types differ, every
 * entry is kept: iteration gives all, and a lookup the first. That is a warning on the new dict's
 * queue, as is the loss of labels, or of symbols that have no names.
 *
 * BTF's tags, parameter names, signs and whole enumerators are part of what a type is. Equal
 * functions, variables and data sections become one, and follow the types.
 *
 * Errors: EINVAL if count is 0 or a dict is NULL; ECTF_NOPARENT for a child without its parent;
 * ECTF_DMODEL if the dicts are known to differ in their data models; ECTF_BADID or ECTF_CORRUPT for
 * damaged references. Messages go to the queue of the openers.
 */
ctf_dict_t* ctf_ext_merge(ctf_dict_t* const* dicts, size_t count, int* errp);

/** Returns the ID in merged, which ctf_ext_merge made, of a type of source. ID 0 gives 0.
 *
 * Errors: EINVAL if source was no input of that merge, or has been rolled back since; ECTF_BADID if
 * it had no such type then.
 */
ctf_id_t ctf_ext_merged_type(ctf_dict_t* merged, ctf_dict_t* source, ctf_id_t type);

/** @family combine: Dicts from another source of types
 *
 * A converter, such as libctf-dwarf, meets the same types in every unit of a program. It can write
 * each unit's as plain records, on any thread, and leave the rest to these functions.
 */

/* The subjects of details. Each comment names the fields that count. */
#define CTF_EXT_DETAIL_ENUMERATOR 1 /* item, name and value. An enum has all of its, or none. */
#define CTF_EXT_DETAIL_SIGN 2       /* value is 1 for a signed enum, and 0 for an unsigned one. */
#define CTF_EXT_DETAIL_PARAMETER 3  /* item and name. */
#define CTF_EXT_DETAIL_TYPE_TAG 4   /* item and name, outermost first. */
#define CTF_EXT_DETAIL_DECL_TAG 5   /* item and name. */

/* The item of a detail that is about a whole type. */
#define CTF_EXT_NO_ITEM 0xffffffffU

/* What BTF can say of a type, and a record has no room for. */
typedef struct ctf_ext_detail {
  uint32_t type;
  uint32_t subject; /* CTF_EXT_DETAIL_*. */
  uint32_t item;    /* The position of a member, enumerator or parameter. */
  uint32_t name;    /* As in a record. */
  uint64_t value;
} ctf_ext_detail_t;

typedef struct ctf_ext_unit {
  const char* name; /* That of its source file, or NULL. */
  /* The records of <ctf.h> in the host's byte order. IDs start at 1, and arrays nest outermost
     first. */
  const void* types;
  size_t types_size;
  /* A name is 0, or an offset in strings, or with its top bit set one in more_strings. Units may
     share either. */
  const char* strings;
  size_t strings_size;
  const char* more_strings;
  size_t more_strings_size;
  /* By ascending type, subject and item. */
  const ctf_ext_detail_t* details;
  size_t detail_count;
} ctf_ext_unit_t;

typedef struct ctf_ext_data_section {
  const char* name;
  uint64_t size;
} ctf_ext_data_section_t;

/* A function if its type is one, and otherwise a variable. */
typedef struct ctf_ext_declaration {
  const char* name;     /* That of its symbol. */
  const char* variable; /* The name by which ctf_lookup_variable finds it, or NULL. */
  uint32_t unit;        /* The position of the unit that has its type. */
  uint32_t type;
  uint32_t linkage; /* CTF_EXT_LINKAGE_*. */
  uint32_t symbol;  /* Its index in the symbol table, or 0. */
  /* Its declaration tags, by ascending item, with names in the strings of that unit. */
  const ctf_ext_detail_t* tags;
  uint32_t tag_count;
  /* One more than the position of its data section, or 0, and the bytes that it takes up there. */
  uint32_t section;
  uint32_t offset;
  uint32_t size;
} ctf_ext_declaration_t;

/* One dict with details, annotations and data sections; one without; or a parent and children. */
#define CTF_EXT_COMBINE_ANNOTATED 0
#define CTF_EXT_COMBINE_MERGED 1
#define CTF_EXT_COMBINE_LINKED 2
/* A parent and children, as with CTF_LINK_SHARE_DUPLICATED. */
#define CTF_EXT_COMBINE_SEPARATED 3

/* Set size to sizeof(ctf_ext_program_t). */
typedef struct ctf_ext_program {
  size_t size;
  int form;       /* CTF_EXT_COMBINE_*. */
  int model;      /* CTF_MODEL_ILP32 or CTF_MODEL_LP64. */
  int machine;    /* ELF's EM_* value, which decides alignments. */
  int byte_order; /* Of the machine and the symbol table: CTF_EXT_ORDER_*. */
  const ctf_ext_unit_t* units;
  size_t unit_count;
  const ctf_ext_declaration_t* declarations;
  size_t declaration_count;
  const ctf_ext_data_section_t* sections;
  size_t section_count;
  /* An ELF symbol table and its strings, or NULL. */
  const ctf_sect_t* symbols;
  const ctf_sect_t* strings;
} ctf_ext_program_t;

/** Returns an archive of the program's types, merged as by ctf_ext_merge or linked as by ctf_link.
 * The caller closes it with ctf_close. It has its own copy of all that it needs.
 *
 * A merged dict gives each symbol exactly the type of its declaration, and leaves out the function
 * types that nothing has. A linked one has symbols by name, as ld's has. Only
 * CTF_EXT_COMBINE_ANNOTATED uses details, tags and sections.
 *
 * Of several declarations of one symbol, the first is kept if their types are equal. Otherwise none
 * is, with a warning.
 *
 * Errors: EINVAL if there is no unit, or a field is out of range or order; ECTF_CORRUPT or
 * ECTF_BADID for damaged records. Messages go to the queue of the openers.
 */
ctf_archive_t* ctf_ext_arc_combine(const ctf_ext_program_t* program, int* errp);

/** Adds a copy of text to the messages that ctf_errwarning_next gives for dict or, if that is NULL,
 * to those of the openers. A message that finds no memory is dropped.
 */
void ctf_ext_queue_message(ctf_dict_t* dict, int is_warning, const char* text);

/** @family symtab: The symbol table of a link's output
 *
 * A linker reports only the names of its symbols. Whoever has the finished file can tell more.
 */

/** Tells the link into dict the ELF symbol table, best .symtab, of the file that will hold its
 * result. byte_order is a CTF_EXT_ORDER_* value. The sections must last until ctf_link returns.
 * Returns 0.
 *
 * ctf_link then leaves out each entry that could be taken for another symbol of its name, such as
 * that of a weak definition which has been overridden, and queues a warning if symbols are left
 * without a type. Under LIBCTF_COMPAT=gnu the table is not used.
 *
 * Errors: ECTF_LINKADDEDLATE after ctf_link; EINVAL or ECTF_SYMTAB for bad sections.
 */
int ctf_ext_link_set_symbols(ctf_dict_t* dict, const ctf_sect_t* symbols, const ctf_sect_t* strings,
                             int byte_order);

/** @family stored: Types as they are stored
 *
 * GNU's functions hide how a bit-field is stored, which differs between formats, and whether a name
 * could be read. These functions tell that, and how the file is laid out.
 */

/** As ctf_type_kind, except that a slice is CTF_K_SLICE and not the kind of its base. */
int ctf_ext_type_kind_unsliced(ctf_dict_t* dict, ctf_id_t type);

typedef struct ctf_ext_extent {
  uint64_t first_bit; /* To be added to the member's offset. */
  uint64_t bits;
  int is_bit_field;
  /* Some producers give a bit-field the plain enum as its type, so bits is only the most. */
  int may_be_narrower;
} ctf_ext_extent_t;

/** Stores the bits that a member of that type takes up, in any format. Typedefs and qualifiers are
 * looked through. Returns 0.
 *
 * Errors: those of ctf_type_size and ctf_type_encoding; EOVERFLOW if the bits are too many to
 * count.
 */
int ctf_ext_type_extent(ctf_dict_t* dict, ctf_id_t type, ctf_ext_extent_t* extent);

/** Returns 1 if name, as some function of this library gave it, is the "(?)" that stands for a name
 * outside the string table. Returns 0 for a name that was read.
 */
int ctf_ext_name_is_missing(const char* name);

/* All that it points to belongs to the dict. */
typedef struct ctf_ext_layout {
  unsigned magic;
  unsigned version;
  unsigned flags;
  const unsigned char* header;
  size_t header_size;
  /* What follows the header, without compression. */
  const unsigned char* body;
  size_t body_size;
  /* Offsets in the body. BTF has only the last two, and 0 for the others. */
  size_t labels;
  size_t objects;
  size_t functions;
  size_t types;
  size_t strings;
  size_t strings_size;
} ctf_ext_layout_t;

/** Stores where the parts of an opened dict lie in its file. Returns 0.
 *
 * Errors: ECTF_NOCTFDATA for a dict that was made, and not opened.
 */
int ctf_ext_stored_layout(ctf_dict_t* dict, ctf_ext_layout_t* layout);

typedef struct ctf_ext_entry {
  ctf_id_t type;        /* 0 if the file gives none. */
  const char* name;     /* NULL if it is not known. It belongs to the dict. */
  unsigned long symbol; /* The index of the symbol that it has by its position, or 0. */
} ctf_ext_entry_t;

/** Returns the number of the dict's entries for data symbols or, if functions is nonzero, for
 * function symbols. Stores the first room of them, in the file's order.
 *
 * Entries without names are paired with symbols by counting, as ctfdump pairs them. That can be
 * wrong where ctf_symbol_next would give nothing: in a section that joins several dicts, or after
 * the symbol table has been changed. If the dict can tell of such a change, they get no names, and
 * a warning is queued.
 */
ssize_t ctf_ext_stored_entries(ctf_dict_t* dict, int functions, ctf_ext_entry_t* entries,
                               size_t room);

/** @family annotation: What BTF says beyond CTF
 *
 * GNU's functions see a BTF file as they would see the same program's CTF. Its types keep the IDs
 * that bpftool shows. void and the types of bit-fields follow the last of them. Functions and
 * variables are symbols, found by name, and references lead past type tags.
 *
 * BTF also gives IDs to records that are no types: functions, variables, data sections and tags.
 * These are annotations. To GNU's functions each is a nameless CTF_K_UNKNOWN that iteration skips.
 *
 * Split BTF, such as a kernel module's, is a child that cannot be read without its base. Until
 * ctf_import gives it that, it has no types and fails with ECTF_NOPARENT. A wrong base fails the
 * import with EINVAL and a queued message. A module with a distilled base has that as its parent
 * from the start, and ctf_import moves it onto a real kernel.
 *
 * These functions take a dict of any format. One from CTF has no annotations, tags or names of
 * parameters.
 */

/* The kinds of annotation, by BTF's numbers. */
#define CTF_EXT_K_FUNC_LINKAGE 12
#define CTF_EXT_K_VAR 14
#define CTF_EXT_K_DATASEC 15
#define CTF_EXT_K_DECL_TAG 17
#define CTF_EXT_K_TYPE_TAG 18

#define CTF_EXT_LINKAGE_STATIC 0
#define CTF_EXT_LINKAGE_GLOBAL 1
#define CTF_EXT_LINKAGE_EXTERN 2

/** Returns the ID that a type or annotation has in its file. It differs from type only in split
 * BTF, whose IDs go on from its base's. It is 0 for a type that was added, or that the file only
 * implies.
 */
ctf_id_t ctf_ext_type_file_id(ctf_dict_t* dict, ctf_id_t type);

/** Returns the type or annotation, of dict or its parent, that has that ID in its file.
 *
 * Errors: ECTF_BADID if there is none.
 */
ctf_id_t ctf_ext_lookup_by_file_id(ctf_dict_t* dict, ctf_id_t file_id);

/** Returns 1 if the parent of dict is the distilled base that its own file carries, and 0 if not.
 */
int ctf_ext_parent_is_outline(ctf_dict_t* dict);

typedef struct ctf_ext_annotation {
  /* CTF_EXT_K_*, or the file's number for a record that was stepped over. */
  int kind;
  /* The text of a tag is its name. It belongs to the dict. */
  const char* name;
  /* The type of a function or variable, or what a tag is on, which can be an annotation. */
  ctf_id_t type;
  /* For a declaration tag, the position of its member or parameter. Otherwise -1. */
  long item;
  /* Nonzero for a tag whose text is a whole C attribute. */
  int is_attribute;
  /* Of a data section, in bytes. Compilers leave it 0. */
  uint64_t size;
} ctf_ext_annotation_t;

/** Describes the annotation with that ID. Returns 0.
 *
 * Errors: ECTF_NOTYPEDAT if the ID is a type's.
 */
int ctf_ext_annotation_info(ctf_dict_t* dict, ctf_id_t id, ctf_ext_annotation_t* info);

/** Steps to the dict's next own annotation of a CTF_EXT_K_* kind, or of any kind if that is 0.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_ext_type_kind_next(ctf_dict_t* dict, ctf_next_t** it, int kind);

/** Returns the first annotation of that CTF_EXT_K_* kind and name in dict, or else in its parent.
 *
 * Errors: ECTF_NOTYPE if there is none.
 */
ctf_id_t ctf_ext_lookup_by_kind(ctf_dict_t* dict, int kind, const char* name);

/** Returns the CTF_EXT_LINKAGE_* of a function's or variable's annotation. pahole and GCC 12 call
 * every function static.
 *
 * Errors: ECTF_NOTYPEDAT for any other ID.
 */
int ctf_ext_type_linkage(ctf_dict_t* dict, ctf_id_t id);

/** Stores the names of the first room parameters of a function type, or of a function's annotation.
 * A parameter without a name gives "". The strings belong to the dict. Returns 0.
 *
 * Errors: ECTF_NOTFUNC.
 */
int ctf_ext_func_arg_names(ctf_dict_t* dict, ctf_id_t type, uint32_t room, const char** names);

/** Returns 1 if an enum is unsigned, and 0 if it is signed. Where the file does not say, an enum is
 * signed if it has a negative value, as in GCC. That holds for CTF, and for BTF from GCC 12 and
 * clang 14, which is known by having no signed or 64-bit enum at all.
 *
 * Errors: ECTF_NOTENUM.
 */
int ctf_ext_enum_unsigned(ctf_dict_t* dict, ctf_id_t type);

/** As ctf_enum_next, with whole values. Cast that of an unsigned enum to uint64_t.
 *
 * GNU's functions leave out an enumerator of a 64-bit enum that does not fit an int, as GCC's CTF
 * does. This function has them all.
 */
const char* ctf_ext_enum_next(ctf_dict_t* dict, ctf_id_t type, ctf_next_t** it, int64_t* value);

/** As ctf_enum_value, with the whole value, as ctf_ext_enum_next gives it. */
int ctf_ext_enum_value(ctf_dict_t* dict, ctf_id_t type, const char* name, int64_t* value);

typedef struct ctf_ext_tag {
  int kind; /* CTF_EXT_K_DECL_TAG or CTF_EXT_K_TYPE_TAG. */
  /* The position of a member or parameter, or -1. */
  long item;
  /* Nonzero if the text is a whole C attribute. */
  int is_attribute;
} ctf_ext_tag_t;

/** Steps to the next tag of a type, or of a function's or variable's annotation, and returns its
 * text, which belongs to the dict. tag may be NULL.
 *
 * A declaration tag is on the whole or on an item. Those of parameters are the annotation's, and
 * not the function type's. A type tag is on the type that an item has or, for item -1, on the one
 * that is referred to, such as a pointer's target. Type tags come outermost first.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
const char* ctf_ext_tag_next(ctf_dict_t* dict, ctf_id_t id, ctf_next_t** it, ctf_ext_tag_t* tag);

/** Returns a tag as C has it, such as __attribute__((btf_decl_tag("text"))). The caller frees it
 * with free(). The text of a whole attribute is quoted too if it could be read as anything more.
 */
char* ctf_ext_tag_attribute(ctf_dict_t* dict, const char* text, const ctf_ext_tag_t* tag);

/** Steps to the next entry of a data section, and returns the annotation of its variable or
 * function. Stores its size and offset in bytes, if wanted. Compilers leave most offsets 0.
 *
 * Errors: ECTF_NOTYPEDAT if the ID is no data section's; ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_ext_datasec_var_next(ctf_dict_t* dict, ctf_id_t id, ctf_next_t** it, size_t* size,
                                  size_t* offset);

/** As ctf_ext_type_declaration, with the names of parameters, and with tags as the attributes that
 * clang takes. id may be a function's or variable's annotation, whose linkage is not written.
 *
 * The declaration tags of a typedef, of a struct or union that has a tag, and of its members are
 * left to the caller who prints the definition.
 */
char* ctf_ext_annotated_declaration(ctf_dict_t* dict, ctf_id_t id, const char* name);

/** @family arrays: The true bounds of arrays
 *
 * GCC before 14 nests the arrays of its own CTF inside out: short[2][3] is stored as 3 elements of
 * short[2]. ctf_array_info reports what is stored. Names, declarations and these functions give
 * what was declared, and ctf_ext_write and ctf_ext_merge nest their results outermost first.
 */

#define CTF_EXT_ARRAYS_OUTERMOST_FIRST 0
#define CTF_EXT_ARRAYS_INSIDE_OUT 1
#define CTF_EXT_ARRAYS_UNKNOWN 2

/* For ctf_link: nest the output's arrays outermost first, even if every input's are inside out. */
#define CTF_EXT_LINK_RENEST_ARRAYS 0x10000

/** Returns how the arrays of dict nest, as a CTF_EXT_ARRAYS_* value. The order is unknown if a
 * compiler may have written the dict and nothing says which. Bounds are then given as stored.
 */
int ctf_ext_array_order(ctf_dict_t* dict);

/** Returns the number of dimensions of an array, and stores the first room of them in bounds,
 * leftmost first as in C. The ctr_contents of each is the innermost element, which is no array.
 * Typedefs and qualifiers are not looked through. bounds may be NULL if room is 0.
 *
 * Errors: ECTF_NOTARRAY; ECTF_NOPARENT if the elements are in a parent that is not imported.
 */
int ctf_ext_array_bounds(ctf_dict_t* dict, ctf_id_t type, ctf_arinfo_t* bounds, size_t room);

/** Returns a dict of the same types in which ctf_array_info gives the true bounds of the dict's own
 * arrays. The caller closes it with ctf_dict_close. If it does so already, it is dict itself.
 *
 * Otherwise it is a copy with the same parent, symbols and variables. Every ID stands for the C
 * type that it did, and the rows that the arrays now need are new types at the end.
 *
 * Errors: ECTF_CORRUPT if an array is its own element; ECTF_FULL if the rows are too many;
 * ECTF_NOPARENT.
 */
ctf_dict_t* ctf_ext_renest_arrays(ctf_dict_t* dict);

/** @family declaration: C declarations and archive-wide lookup
 *
 * ctf_type_aname keeps GNU's spelling, which is not always C, and ctf_lookup_by_name gives one
 * answer from one dict. These functions go further.
 */

/** Returns a C declaration of name with that type, without a semicolon, such as
 * "void (*cb)(int, ...)". With a NULL or empty name it is a type name, fit for a cast. The caller
 * frees it with free().
 *
 * A bit-field's width follows the name. A struct, union or enum without a tag is written out with
 * its body. An outermost array of no elements has empty brackets, and ID 0 is written as void.
 *
 * Errors: ECTF_NONREPRESENTABLE if the declaration would need a type that CTF could not describe.
 */
char* ctf_ext_type_declaration(ctf_dict_t* dict, ctf_id_t type, const char* name);

/** Steps to the next type called name in any member of the archive, hidden types included, and
 * stores a reference to the member that owns it in *dict, if wanted. The caller closes that.
 *
 * A single word matches every type of that name, whether or not it is a tag. "struct", "union" or
 * "enum" before it narrows the search. Any other text is looked up in each member as by
 * ctf_lookup_by_name. Matches come by member, then by ID.
 *
 * Errors: ECTF_NEXT_END at the end.
 */
ctf_id_t ctf_ext_arc_lookup_next(ctf_archive_t* archive, const char* name, ctf_next_t** it,
                                 ctf_dict_t** dict, int* errp);

/** @family fields: Members as the compiler laid them out
 *
 * Each format stores a bit-field in its own way, and some members have types that it could not
 * describe. This function gives the same numbers for all of them.
 */

typedef struct ctf_ext_field {
  const char* name; /* "" for an unnamed struct or union. It belongs to the dict. */
  ctf_id_t type;
  uint64_t bit_offset;
  uint64_t bits;
  uint64_t hole_bits; /* Those before it that no member uses. */
  int is_bit_field;
  /* Zero if the size of its type is not known. bits is then the room up to the next member. */
  int is_described;
} ctf_ext_field_t;

/** Returns the number of direct members of a struct or union, and stores the first room of them in
 * fields, by ascending offset. Stores the unused bits after the last in *padding_bits, if wanted.
 *
 * Unnamed bit-fields count as holes. A bit-field whose file gives no width has all the bits that it
 * can have.
 *
 * Errors: ECTF_NOTSOU; EOVERFLOW if the bits are too many to count.
 */
int ctf_ext_type_fields(ctf_dict_t* dict, ctf_id_t type, ctf_ext_field_t* fields, size_t room,
                        uint64_t* padding_bits);

/** @family value: Reading values by their types
 *
 * These functions decode bytes of the machine that a dict describes, on any host. They never follow
 * a pointer, and never read past the size that they are given.
 *
 * The byte order is that of the dict's ELF file, or else the dict's own, unless a flag gives
 * another.
 */

#define CTF_EXT_VALUE_LITTLE 0x1
#define CTF_EXT_VALUE_BIG 0x2
#define CTF_EXT_VALUE_JSON 0x4
#define CTF_EXT_VALUE_HEX 0x8       /* Integers in C are hexadecimal. */
#define CTF_EXT_VALUE_INDENTED 0x10 /* Each member has a line of its own. */

/* Where a value lies, from the start of the data. */
typedef struct ctf_ext_place {
  ctf_id_t type;
  uint64_t bit_offset;
  uint64_t bits;
  int is_bit_field;
  /* Nonzero for a row of an array that nests inside out, which has no type of its own. type is then
     the whole array, and this many of its bounds are used up. */
  unsigned subscripts;
} ctf_ext_place_t;

/** Stores where a path such as "a.b[2].c" leads in an object of that type. An empty or NULL path
 * gives the whole object. Members of unnamed structs and unions are found as in C, and an array of
 * no elements takes any subscript. Returns 0.
 *
 * Errors, each with a queued message: ECTF_SYNTAX; ECTF_NOTSOU, ECTF_NOMEMBNAM or ECTF_NOTARRAY for
 * a step that the type lacks; ERANGE for a subscript out of bounds. Also those of ctf_type_size.
 */
int ctf_ext_path_place(ctf_dict_t* dict, ctf_id_t type, const char* path, ctf_ext_place_t* place);

#define CTF_EXT_SCALAR_SIGNED 1
#define CTF_EXT_SCALAR_UNSIGNED 2
#define CTF_EXT_SCALAR_POINTER 3
#define CTF_EXT_SCALAR_REAL 4
#define CTF_EXT_SCALAR_COMPLEX 5

typedef struct ctf_ext_scalar {
  int kind; /* CTF_EXT_SCALAR_*. An enum is an integer. */
  /* The halves of an integer or pointer, extended by its sign. Cast low to int64_t if it is signed.
   */
  uint64_t low;
  uint64_t high;
  /* Rounded, if the target's type is wider than the host's. */
  long double real;
  long double imaginary;
} ctf_ext_scalar_t;

/** Reads the number, enum, pointer or bit-field at a place in size bytes of data. Returns 0.
 *
 * Errors: ERANGE if the place does not lie within size; ECTF_NOTINTFP if it holds no scalar;
 * EOVERFLOW for an integer of more than 128 bits; ECTF_NONREPRESENTABLE for a number of unknown
 * format, such as a decimal float; EINVAL for bad flags, or a place that does not suit its type.
 */
int ctf_ext_read_scalar(ctf_dict_t* dict, const ctf_ext_place_t* place, const void* data,
                        size_t size, unsigned flags, ctf_ext_scalar_t* scalar);

/* Set size to sizeof(ctf_ext_value_options_t). Zero is the default of every other field. */
typedef struct ctf_ext_value_options {
  size_t size;
  size_t flags;  /* CTF_EXT_VALUE_*. */
  size_t depth;  /* The most levels of braces, or 0 for any number. */
  size_t length; /* The most elements of one array or string, or 0 for any number. */
} ctf_ext_value_options_t;

/** Returns the value at a place in size bytes of data, as a C initialiser or as JSON. The text is
 * ASCII, and the caller frees it with free(). options may be NULL.
 *
 * An enum is the name of its enumerator if it has one, and an array of plain char is a string.
 * Every member of a union is given, and in C the widest comes last.
 *
 * What a limit leaves out is a comment in C, and "..." in JSON. What cannot be decoded is a comment
 * with its bytes in C, and null in JSON. JSON has strings for "nan", "inf" and "-inf", a list of
 * two for a complex number, and a list of numbers for a string that is not UTF-8.
 *
 * Errors: ERANGE if the place does not lie within size; EINVAL for bad options; ECTF_CORRUPT, with
 * a queued message, for a type that holds itself or a text beyond the limit of 256 MiB.
 */
char* ctf_ext_format_value(ctf_dict_t* dict, const ctf_ext_place_t* place, const void* data,
                           size_t size, const ctf_ext_value_options_t* options);

/** @family select: Searching, and keeping a part
 *
 * A selection is the dicts of one program, such as the members of an archive, and what is wanted of
 * them. The dicts may be of any formats, and do not change. Messages go to their queues, and to
 * that of the openers.
 */

#define CTF_EXT_SCOPE_IMPORTED 0
#define CTF_EXT_SCOPE_LOCAL 1
#define CTF_EXT_SCOPE_GLOBAL 2
#define CTF_EXT_SCOPE_EXPORTED 3

typedef struct ctf_ext_symbol {
  const char* name;
  int scope; /* CTF_EXT_SCOPE_*. Of several with one name, the highest counts. */
} ctf_ext_symbol_t;

/* Set size to sizeof(ctf_ext_selection_t). With no names and not exported, all is selected. */
typedef struct ctf_ext_selection {
  size_t size;
  ctf_dict_t* const* dicts;
  size_t dict_count;
  /* Each selects the types, functions, variables and enumerators that it matches as a shell
     pattern. "struct", "union" or "enum" before it leaves only such types. */
  const char* const* names;
  size_t name_count;
  /* If not NULL, the element for each name that has matched is set to 1. */
  unsigned char* is_found;
  /* Nonzero selects the exported functions and variables too. */
  size_t exported;
  /* The program's functions and data, as its file lists them. If this is NULL, whatever the dicts
     do not show to be static or imported counts as exported. */
  const ctf_ext_symbol_t* symbols;
  size_t symbol_count;
} ctf_ext_selection_t;

#define CTF_EXT_ITEM_STRUCT 0x1
#define CTF_EXT_ITEM_UNION 0x2
#define CTF_EXT_ITEM_ENUM 0x4
#define CTF_EXT_ITEM_TYPEDEF 0x8
#define CTF_EXT_ITEM_NUMBER 0x10
#define CTF_EXT_ITEM_FORWARD 0x20
#define CTF_EXT_ITEM_FUNCTION 0x40
#define CTF_EXT_ITEM_VARIABLE 0x80
#define CTF_EXT_ITEM_ENUMERATOR 0x100

/* Set size to sizeof(ctf_ext_query_t). An item must pass each test that is not zero. */
typedef struct ctf_ext_query {
  size_t size;
  size_t kinds; /* CTF_EXT_ITEM_* values. The default is all but forwards. */
  /* Patterns as in a selection. The first two match a type by its name or that of a typedef on the
     way to it. They look at members, parameters, results, and what a typedef or variable is. */
  const char* holds;
  const char* points_to;
  const char* has_member;
  /* Only names that have several definitions. */
  size_t conflicts;
  /* Only names that this could be a mistake for. */
  const char* near;
} ctf_ext_query_t;

/* Later releases may add fields at the end. All that it points to lasts until the visit returns. */
typedef struct ctf_ext_item {
  int kind; /* CTF_EXT_ITEM_*. */
  const char* name;
  /* On one line, such as "struct stat" or "int puts(const char *)". */
  const char* declaration;
  ctf_dict_t* dict;
  ctf_id_t type;         /* For an enumerator, its enum. */
  int64_t size;          /* In bytes, or -1. */
  uint64_t padding_bits; /* In the holes and at the end of a struct or union. */
  int is_exported;
  unsigned distance; /* From the query's near, in letters. */
  /* The members that passed the query's tests. */
  const char* const* members;
  size_t member_count;
  /* The source files that have this definition, as far as the dicts tell. */
  const char* const* files;
  size_t file_count;
} ctf_ext_item_t;

typedef int ctf_ext_item_f(const ctf_ext_item_t* item, void* arg);

/** Calls visit for each selected item that passes the query, which may be NULL. Definitions of a
 * name that read the same are one item. A parent's items are included only if it is among the
 * dicts. Returns 0, or the first nonzero answer of visit, or -1.
 *
 * Errors: EINVAL if there is no dict, or one is NULL; ECTF_BADID or ECTF_CORRUPT for damaged types.
 */
int ctf_ext_search(const ctf_ext_selection_t* selection, const ctf_ext_query_t* query,
                   ctf_ext_item_f* visit, void* arg, int* errp);

/** As ctf_ext_merge, but keeps only what is selected and the types that it reaches, through
 * pointers too. A forward reaches the definition that a merge gives it, or else all that its tag
 * has. ctf_ext_merged_type does not apply to the result.
 *
 * Errors: those of ctf_ext_merge; ECTF_NOTYPE if a name matches nothing.
 */
ctf_dict_t* ctf_ext_merge_selection(const ctf_ext_selection_t* selection, int* errp);

/** Makes the link into dict keep only what ctf_ext_merge_selection would keep of its inputs. The
 * selection has no dicts, and all that it points to must last until ctf_link returns. That fails
 * with ECTF_NOTYPE if a name matches nothing. Returns 0.
 *
 * Errors: ECTF_LINKADDEDLATE after ctf_link; EINVAL for a bad selection.
 */
int ctf_ext_link_set_selection(ctf_dict_t* dict, const ctf_ext_selection_t* selection);

/** @family source: Definitions and headers
 *
 * These functions write C that gcc and clang compile, for the dict's machine, to the layouts that
 * the dict records. They add packing and padding where the offsets need it.
 *
 * A member whose type is not described, or is in a missing parent, becomes an array of bytes.
 * Elsewhere such a type is the incomplete struct __undescribed. A member that C cannot put at its
 * offset becomes a comment, with a queued warning. A name that is no identifier is changed into
 * one, so no name can add code, end a comment or send a control code.
 */

/* A definition writes out the structs and unions that it holds. A header defines those that are
   only pointed to. */
#define CTF_EXT_SOURCE_EXPAND 0x1
/* Letters beyond ASCII are UTF-8, and not universal character names. */
#define CTF_EXT_SOURCE_UTF8 0x2
/* A header stands for vmlinux.h: it has that guard, CO-RE's attribute and the kernel's kfuncs. */
#define CTF_EXT_SOURCE_BPF 0x4

/* Set size to sizeof(ctf_ext_source_options_t). Zero is the default of every other field. */
typedef struct ctf_ext_source_options {
  size_t size;
  size_t flags; /* CTF_EXT_SOURCE_*. */
  /* For a definition: the bytes in a cache line, to mark those, and the section of a declaration.
   */
  size_t cache_line;
  const char* section;
} ctf_ext_source_options_t;

/** Returns the definition of a type, with offsets, sizes and holes in comments. With a name that is
 * not NULL, it declares a variable or function of that type instead. id may be a function's or
 * variable's annotation. The text ends in a newline, and the caller frees it with free().
 *
 * Errors: ECTF_BADID; ECTF_CORRUPT, with a queued message, for a type that holds itself or a text
 * beyond the limit of 256 MiB.
 */
char* ctf_ext_type_definition(ctf_dict_t* dict, ctf_id_t id, const char* name,
                              const ctf_ext_source_options_t* options);

/** Returns a header with the selected types, functions and variables, after all that they need. If
 * all is selected it has every type, and no function or variable. The caller frees it with free().
 *
 * Of several definitions of a name, the root one keeps it, and the others get ___2, ___3 and so on.
 *
 * Errors: ECTF_NOTYPE if a name matches nothing; those of ctf_ext_type_definition and, for several
 * dicts, of ctf_ext_merge.
 */
char* ctf_ext_header(const ctf_ext_selection_t* selection, const ctf_ext_source_options_t* options,
                     int* errp);

/** @family diff: Comparing two programs
 *
 * Types are compared as C sees them. IDs, order, the spelling of a number, and a typedef that
 * stands in for its type are no difference, nor is what either format cannot record.
 */

#define CTF_EXT_EFFECT_ADDITION 0
#define CTF_EXT_EFFECT_SOURCE                                                                      \
  1 /* Compiled users still work, but their source may need a change.                              \
     */
#define CTF_EXT_EFFECT_BREAK 2

typedef struct ctf_ext_change {
  /* One of: added, removed, renamed, size, alignment, offset, width, type, value, signature. */
  const char* what;
  int effect; /* CTF_EXT_EFFECT_*. */
  /* The member or enumerator, or "parameter N" or "result". NULL if it is about the whole. */
  const char* part;
  const char* before; /* NULL for an addition. */
  const char* after;  /* NULL for a removal. */
  const char* text;   /* All of it, in English. */
} ctf_ext_change_t;

/* Later releases may add fields at the end. All that it points to lasts until the visit returns. */
typedef struct ctf_ext_cause {
  /* One of: struct, union, enum, typedef, function, variable, symbol, machine. */
  const char* kind;
  /* For a type without a tag, the way to it, such as "point_t" or "event.u". */
  const char* name;
  int effect; /* The highest of its changes'. */
  const ctf_ext_change_t* changes;
  size_t change_count;
  /* The structs and unions whose layouts change only because they hold it. */
  const char* const* holders;
  size_t holder_count;
  /* How many exported symbols reach it, and the first of them by name. */
  size_t reach;
  const char* const* symbols;
  size_t symbol_count;
} ctf_ext_cause_t;

typedef int ctf_ext_cause_f(const ctf_ext_cause_t* cause, void* arg);

/* Types that only one side has count too. Compilers leave out those that a program does not use, so
   by default they count only if they are selected by name, or neither side has symbols. */
#define CTF_EXT_DIFF_ALL_TYPES 0x1

/* Set size to sizeof(ctf_ext_diff_options_t). Zero is the default of every other field. */
typedef struct ctf_ext_diff_options {
  size_t size;
  size_t flags;        /* CTF_EXT_DIFF_*. */
  size_t symbol_limit; /* The most symbols to name for one cause, or 0 for all. */
} ctf_ext_diff_options_t;

/** Calls visit once for each type or symbol that differs in itself: types first, and then by name.
 * Only what either selection reaches counts. options may be NULL. Returns 0, or the first nonzero
 * answer of visit, or -1.
 *
 * Errors: ECTF_NOTYPE if a name matches nothing on either side; ECTF_NOPARENT for a child without
 * its parent; those of ctf_ext_search and, for several dicts, of ctf_ext_merge.
 */
int ctf_ext_diff(const ctf_ext_selection_t* before, const ctf_ext_selection_t* after,
                 const ctf_ext_diff_options_t* options, ctf_ext_cause_f* visit, void* arg,
                 int* errp);

#ifdef __cplusplus
}
#endif

#endif
