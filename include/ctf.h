/* The Compact C Type Format as it is stored: constants, records and bit-field accessors.
   Programs that only call the library want <ctf-api.h>, which includes this file.

   A dict is a header followed by labels, data objects, functions, the two symbol indexes,
   variables, types and strings. It is in the byte order of whoever wrote it.

   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef _CTF_H
#define _CTF_H

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The header ---- */

#define CTF_MAGIC 0xdff2

/* Values of the version byte. From version 2 on, the byte is one more than the name says. */
#define CTF_VERSION_1 1
#define CTF_VERSION_1_UPGRADED_3 2 /* Current records, with version 1's first child ID. */
#define CTF_VERSION_2 3
#define CTF_VERSION_3 4
#define CTF_VERSION CTF_VERSION_3

/* Bits of the flags byte. */
#define CTF_F_COMPRESS 0x1    /* Everything after the header is one zlib stream. */
#define CTF_F_NEWFUNCINFO 0x2 /* The function section holds type IDs, not inline signatures. */
#define CTF_F_IDXSORTED 0x4   /* Both symbol indexes are in name order. */
#define CTF_F_DYNSTR 0x8      /* External strings and symbols are .dynstr's and .dynsym's. */
#define CTF_F_ARRNELEMS 0x10  /* An outer array type carries the leftmost bound, as in C. */
#define CTF_F_MAX                                                                                  \
  (CTF_F_COMPRESS | CTF_F_NEWFUNCINFO | CTF_F_IDXSORTED | CTF_F_DYNSTR | CTF_F_ARRNELEMS)

/* The first four bytes, alike in every version. The magic number reveals the byte order. */
typedef struct ctf_preamble {
  unsigned short ctp_magic;
  unsigned char ctp_version;
  unsigned char ctp_flags;
} ctf_preamble_t;

/* Section offsets count from the end of the header and describe the uncompressed bytes.
   Each section ends where the next begins. */
typedef struct ctf_header {
  ctf_preamble_t cth_preamble;
  uint32_t cth_parlabel; /* String: the parent's label. */
  uint32_t cth_parname;  /* String: the parent's name. Nonzero exactly in a child. */
  uint32_t cth_cuname;   /* String: the compilation unit. */
  uint32_t cth_lbloff;
  uint32_t cth_objtoff;
  uint32_t cth_funcoff;
  uint32_t cth_objtidxoff;
  uint32_t cth_funcidxoff;
  uint32_t cth_varoff;
  uint32_t cth_typeoff;
  uint32_t cth_stroff;
  uint32_t cth_strlen;
} ctf_header_t;

#define cth_magic cth_preamble.ctp_magic
#define cth_version cth_preamble.ctp_version
#define cth_flags cth_preamble.ctp_flags

/* ---- Strings ----
   A reference is a table number in the top bit and a byte offset in the rest. */

#define CTF_STRTAB_0 0 /* The dict's own table. */
#define CTF_STRTAB_1 1 /* The ELF string table. */
#define CTF_MAX_NAME 0x7fffffff

#define CTF_NAME_STID(ref) ((ref) >> 31)
#define CTF_NAME_OFFSET(ref) ((ref)&CTF_MAX_NAME)
#define CTF_TYPE_NAME(table, at) (((table) << 31) | ((at)&CTF_MAX_NAME))
#define CTF_SET_STID(ref, table) ((ref) | (unsigned int)(table) << 31)

/* ---- Type IDs ----
   Types are numbered from 1 in stored order, and a child's have the top bit set.
   ID 0 stands for a type that the producer could not describe. */

#define CTF_MAX_PTYPE 0x7fffffff
#define CTF_MAX_TYPE 0xfffffffe

#define CTF_V2_TYPE_ISPARENT(dict, type) ((type) <= CTF_MAX_PTYPE)
#define CTF_V2_TYPE_ISCHILD(dict, type) ((type) > CTF_MAX_PTYPE)
#define CTF_V2_TYPE_TO_INDEX(type) ((type)&CTF_MAX_PTYPE)
#define CTF_V2_INDEX_TO_TYPE(n, in_child) ((in_child) ? ((n) | (CTF_MAX_PTYPE + 1)) : (n))

/* ---- Labels and variables ---- */

/* A name for all the types up to and including one ID. */
typedef struct ctf_lblent {
  uint32_t ctl_label;
  uint32_t ctl_type;
} ctf_lblent_t;

/* The variable section is in name order. */
typedef struct ctf_varent {
  uint32_t ctv_name;
  uint32_t ctv_type;
} ctf_varent_t;

/* ---- Type records ---- */

/* Kinds, each with what follows its record, or what ctt_type means in it. */
#define CTF_K_UNKNOWN 0   /* Nothing. */
#define CTF_K_INTEGER 1   /* One word: CTF_INT_DATA. */
#define CTF_K_FLOAT 2     /* One word: CTF_FP_DATA. */
#define CTF_K_POINTER 3   /* ctt_type is the target. */
#define CTF_K_ARRAY 4     /* One ctf_array_t. */
#define CTF_K_FUNCTION 5  /* ctt_type is the result; vlen argument IDs, padded to an even count. */
#define CTF_K_STRUCT 6    /* vlen members. */
#define CTF_K_UNION 7     /* vlen members. */
#define CTF_K_ENUM 8      /* vlen ctf_enum_t. */
#define CTF_K_FORWARD 9   /* ctt_type is the kind that was declared. */
#define CTF_K_TYPEDEF 10  /* ctt_type is the type named. */
#define CTF_K_VOLATILE 11 /* ctt_type is the type qualified, here and in the next two. */
#define CTF_K_CONST 12
#define CTF_K_RESTRICT 13
#define CTF_K_SLICE 14 /* One ctf_slice_t. */
#define CTF_K_MAX 63

/* ctt_info packs the kind, whether name lookups see the type, and a count of trailing items. */
#define CTF_MAX_VLEN 0xffffff
#define CTF_V2_INFO_KIND(word) (((word)&0xfc000000) >> 26)
#define CTF_V2_INFO_ISROOT(word) (((word)&0x2000000) >> 25)
#define CTF_V2_INFO_VLEN(word) ((word)&CTF_MAX_VLEN)
#define CTF_TYPE_INFO(k, root, count)                                                              \
  (((k) << 26) | (((root) ? 1 : 0) << 25) | ((count)&CTF_MAX_VLEN))

/* C99 has no unnamed unions, so other compilers reach the two fields through macros. */
#ifdef __GNUC__
#define _CTF_SIZE_OR_TYPE(word)                                                                    \
  __extension__ union {                                                                            \
    word ctt_size;                                                                                 \
    word ctt_type;                                                                                 \
  }
#else
#define _CTF_SIZE_OR_TYPE(word)                                                                    \
  union {                                                                                          \
    word _size;                                                                                    \
    word _type;                                                                                    \
  } _u
#define ctt_size _u._size
#define ctt_type _u._type
#endif

/* The usual record, for sizes up to CTF_MAX_SIZE. */
#define CTF_MAX_SIZE 0xfffffffe
typedef struct ctf_stype {
  uint32_t ctt_name;
  uint32_t ctt_info;
  _CTF_SIZE_OR_TYPE(uint32_t);
} ctf_stype_t;

/* The long record, in which ctt_size is CTF_LSIZE_SENT. */
#define CTF_LSIZE_SENT 0xffffffff
typedef struct ctf_type {
  uint32_t ctt_name;
  uint32_t ctt_info;
  _CTF_SIZE_OR_TYPE(uint32_t);
  uint32_t ctt_lsizehi;
  uint32_t ctt_lsizelo;
} ctf_type_t;

#define CTF_TYPE_LSIZE(record) ((uint64_t)(record)->ctt_lsizehi << 32 | (record)->ctt_lsizelo)
#define CTF_SIZE_TO_LSIZE_HI(bytes) ((uint32_t)((uint64_t)(bytes) >> 32))
#define CTF_SIZE_TO_LSIZE_LO(bytes) ((uint32_t)(bytes))

/* ---- Integers ---- */

/* Format bits, which combine. */
#define CTF_INT_SIGNED 0x01
#define CTF_INT_CHAR 0x02
#define CTF_INT_BOOL 0x04
#define CTF_INT_VARARGS 0x08

/* The format of this compiler's plain char. */
#if CHAR_MIN < 0
#define CTF_CHAR (CTF_INT_CHAR | CTF_INT_SIGNED)
#else
#define CTF_CHAR (CTF_INT_CHAR)
#endif

#define CTF_INT_DATA(format, first, width) (((format) << 24) | ((first) << 16) | (width))
#define CTF_INT_ENCODING(word) (((word)&0xff000000) >> 24)
#define CTF_INT_OFFSET(word) (((word)&0x00ff0000) >> 16)
#define CTF_INT_BITS(word) ((word)&0x0000ffff)

/* ---- Floating point ---- */

/* Formats, which do not combine. D is double and LD long double; CPLX is complex, INTRVL an
   interval and IMAGRY imaginary. */
#define CTF_FP_SINGLE 1
#define CTF_FP_DOUBLE 2
#define CTF_FP_CPLX 3
#define CTF_FP_DCPLX 4
#define CTF_FP_LDCPLX 5
#define CTF_FP_LDOUBLE 6
#define CTF_FP_INTRVL 7
#define CTF_FP_DINTRVL 8
#define CTF_FP_LDINTRVL 9
#define CTF_FP_IMAGRY 10
#define CTF_FP_DIMAGRY 11
#define CTF_FP_LDIMAGRY 12
#define CTF_FP_MAX 12

/* The word is packed as an integer's is. */
#define CTF_FP_DATA(format, first, width) CTF_INT_DATA(format, first, width)
#define CTF_FP_ENCODING(word) CTF_INT_ENCODING(word)
#define CTF_FP_OFFSET(word) CTF_INT_OFFSET(word)
#define CTF_FP_BITS(word) CTF_INT_BITS(word)

/* ---- Arrays, enumerators and slices ---- */

typedef struct ctf_array {
  uint32_t cta_contents; /* The element type. */
  uint32_t cta_index;    /* The subscript type. */
  uint32_t cta_nelems;
} ctf_array_t;

typedef struct ctf_enum {
  uint32_t cte_name;
  int32_t cte_value;
} ctf_enum_t;

/* Some of the bits of an integer or enum: the type of a bit-field. */
typedef struct ctf_slice {
  uint32_t cts_type;
  unsigned short cts_offset;
  unsigned short cts_bits;
} ctf_slice_t;

/* ---- Members ----
   Offsets are in bits. A struct or union of CTF_LSTRUCT_THRESH bytes or more has long members. */

#define CTF_LSTRUCT_THRESH 536870912

typedef struct ctf_member_v2 {
  uint32_t ctm_name;
  uint32_t ctm_offset;
  uint32_t ctm_type;
} ctf_member_t;

typedef struct ctf_lmember_v2 {
  uint32_t ctlm_name;
  uint32_t ctlm_offsethi;
  uint32_t ctlm_type;
  uint32_t ctlm_offsetlo;
} ctf_lmember_t;

#define CTF_LMEM_OFFSET(member) ((uint64_t)(member)->ctlm_offsethi << 32 | (member)->ctlm_offsetlo)
#define CTF_OFFSET_TO_LMEMHI(bits) ((uint32_t)((uint64_t)(bits) >> 32))
#define CTF_OFFSET_TO_LMEMLO(bits) ((uint32_t)(bits))

/* ---- Archives ----
   The fields are little-endian on every machine. The header is followed at once by one
   ctf_archive_modent_t for each dict, in name order. Each dict is preceded by a 64-bit length
   that counts its own eight bytes too. */

#define CTFA_MAGIC 0x8b47f2a4d7623eeb

struct ctf_archive {
  uint64_t ctfa_magic;
  uint64_t ctfa_model; /* A CTF_MODEL_ value, for all members. */
  uint64_t ctfa_ndicts;
  uint64_t ctfa_names; /* Where the names are, from the start of the archive. */
  uint64_t ctfa_ctfs;  /* Where the dicts are, likewise. */
};

typedef struct ctf_archive_modent {
  uint64_t name_offset; /* From ctfa_names. */
  uint64_t ctf_offset;  /* From ctfa_ctfs. */
} ctf_archive_modent_t;

/* ---- Older versions, which are read but not written ---- */

/* The header under version bytes 1 to 3: no compilation unit and no symbol indexes. */
typedef struct ctf_header_v2 {
  ctf_preamble_t cth_preamble;
  uint32_t cth_parlabel;
  uint32_t cth_parname;
  uint32_t cth_lbloff;
  uint32_t cth_objtoff;
  uint32_t cth_funcoff;
  uint32_t cth_varoff;
  uint32_t cth_typeoff;
  uint32_t cth_stroff;
  uint32_t cth_strlen;
} ctf_header_v2_t;

/* Version 1 has 16-bit IDs, sizes and info words. */
#define CTF_MAX_PTYPE_V1 0x7fff
#define CTF_MAX_TYPE_V1 0xffff
#define CTF_MAX_VLEN_V1 0x3ff
#define CTF_MAX_SIZE_V1 0xfffe
#define CTF_LSIZE_SENT_V1 0xffff
#define CTF_LSTRUCT_THRESH_V1 8192

#define CTF_V1_TYPE_ISPARENT(dict, type) ((type) <= CTF_MAX_PTYPE_V1)
#define CTF_V1_TYPE_ISCHILD(dict, type) ((type) > CTF_MAX_PTYPE_V1)
#define CTF_V1_TYPE_TO_INDEX(type) ((type)&CTF_MAX_PTYPE_V1)
#define CTF_V1_INDEX_TO_TYPE(n, in_child) ((in_child) ? ((n) | (CTF_MAX_PTYPE_V1 + 1)) : (n))

#define CTF_V1_INFO_KIND(word) (((word)&0xf800) >> 11)
#define CTF_V1_INFO_ISROOT(word) (((word)&0x0400) >> 10)
#define CTF_V1_INFO_VLEN(word) ((word)&CTF_MAX_VLEN_V1)

typedef struct ctf_stype_v1 {
  uint32_t ctt_name;
  unsigned short ctt_info;
  _CTF_SIZE_OR_TYPE(unsigned short);
} ctf_stype_v1_t;

typedef struct ctf_type_v1 {
  uint32_t ctt_name;
  unsigned short ctt_info;
  _CTF_SIZE_OR_TYPE(unsigned short);
  uint32_t ctt_lsizehi;
  uint32_t ctt_lsizelo;
} ctf_type_v1_t;

typedef struct ctf_array_v1 {
  unsigned short cta_contents;
  unsigned short cta_index;
  uint32_t cta_nelems;
} ctf_array_v1_t;

typedef struct ctf_member_v1 {
  uint32_t ctm_name;
  unsigned short ctm_type;
  unsigned short ctm_offset;
} ctf_member_v1_t;

typedef struct ctf_lmember_v1 {
  uint32_t ctlm_name;
  unsigned short ctlm_type;
  unsigned short ctlm_pad;
  uint32_t ctlm_offsethi;
  uint32_t ctlm_offsetlo;
} ctf_lmember_v1_t;

#undef _CTF_SIZE_OR_TYPE

#ifdef __cplusplus
}
#endif

#endif
