/* The side of dwarf-oracle that asks our libraries. */
#include "oracle.h"

#include <ctf-dwarf.h>
#include <inttypes.h>
#include <stdlib.h>

static void put_type(FILE* line, ctf_dict_t* dict, ctf_id_t type, int qualifiers);

static const char* keyword_of(int kind) {
  return kind == CTF_K_STRUCT  ? "struct"
         : kind == CTF_K_UNION ? "union"
         : kind == CTF_K_ENUM  ? "enum"
                               : "typedef";
}

static void put_members(FILE* line, ctf_dict_t* dict, ctf_id_t type) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member = 0;
  for (ssize_t offset; (offset = ctf_member_next(dict, type, &next, &name, &member, 0)) >= 0;) {
    ctf_encoding_t slice = {0};
    if (ctf_ext_type_kind_unsliced(dict, member) == CTF_K_SLICE) {
      REQUIRE(ctf_type_encoding(dict, member, &slice) == 0, "a slice has no encoding");
      member = ctf_type_reference(dict, member);
    }
    fprintf(line, "%s@%zd:%u=%zd ", name, offset + (ssize_t)slice.cte_offset, slice.cte_bits,
            ctf_type_size(dict, member));
    put_type(line, dict, member, 0);
    fputc(';', line);
  }
}

static void put_enumerators(FILE* line, ctf_dict_t* dict, ctf_id_t type) {
  const ssize_t size = ctf_type_size(dict, type);
  const uint64_t mask = size < 8 ? (UINT64_C(1) << 8 * size) - 1 : UINT64_MAX;
  ctf_next_t* next = NULL;
  int64_t value = 0;
  for (const char* name; (name = ctf_ext_enum_next(dict, type, &next, &value));)
    fprintf(line, "%s=%" PRIx64 ";", name, (uint64_t)value & mask);
}

static void put_definition(FILE* line, ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_type_kind(dict, type);
  fprintf(line, "%s %s ", keyword_of(kind), ctf_type_name_raw(dict, type));
  if (kind == CTF_K_TYPEDEF) {
    put_type(line, dict, ctf_type_reference(dict, type), 0);
    return;
  }
  fprintf(line, "%zd {", ctf_type_size(dict, type));
  (kind == CTF_K_ENUM ? put_enumerators : put_members)(line, dict, type);
  fputc('}', line);
}

static void put_number(FILE* line, ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding;
  REQUIRE(ctf_type_encoding(dict, type, &encoding) == 0, "a number has no encoding");
  const ssize_t size = ctf_type_size(dict, type);
  if (size == 0)
    fputs("void", line);
  else if (ctf_type_kind(dict, type) == CTF_K_FLOAT)
    fprintf(line, "f%zd", size);
  else
    fprintf(line, "%c%zd", encoding.cte_format & CTF_INT_SIGNED ? 'i' : 'u', size);
}

static void put_function(FILE* line, ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  REQUIRE(ctf_func_type_info(dict, type, &info) == 0, "a function cannot be read");
  ctf_id_t* parameters = calloc(info.ctc_argc + 1, sizeof *parameters);
  REQUIRE(parameters && ctf_func_type_args(dict, type, info.ctc_argc, parameters) == 0,
          "parameters cannot be read");
  put_type(line, dict, info.ctc_return, 0);
  fputc('(', line);
  for (uint32_t at = 0; at < info.ctc_argc; at++) {
    put_type(line, dict, parameters[at], 0);
    fputc(';', line);
  }
  fputs(info.ctc_flags & CTF_FUNC_VARARG ? "...)" : ")", line);
  free(parameters);
}

static void put_type(FILE* line, ctf_dict_t* dict, ctf_id_t type, int qualifiers) {
  const int kind = ctf_type_kind(dict, type);
  const int added = kind == CTF_K_CONST      ? IS_CONST
                    : kind == CTF_K_VOLATILE ? IS_VOLATILE
                    : kind == CTF_K_RESTRICT ? IS_RESTRICT
                                             : 0;
  if (added) {
    put_type(line, dict, ctf_type_reference(dict, type), qualifiers | added);
    return;
  }
  ctf_arinfo_t array;
  if (kind == CTF_K_ARRAY && ctf_array_info(dict, type, &array) == 0) {
    fprintf(line, "[%u]", array.ctr_nelems);
    put_type(line, dict, array.ctr_contents, qualifiers);
    return;
  }
  put_qualifiers(line, qualifiers);
  const char* name = ctf_type_name_raw(dict, type);
  REQUIRE(name != NULL, "a reference leads to no type");
  if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT) {
    put_number(line, dict, type);
  } else if (kind == CTF_K_POINTER) {
    fputc('*', line);
    put_type(line, dict, ctf_type_reference(dict, type), 0);
  } else if (kind == CTF_K_FUNCTION) {
    put_function(line, dict, type);
  } else if (kind == CTF_K_UNKNOWN) {
    fputs("unknown", line);
  } else if (*name) {
    fprintf(line, "%s %s", keyword_of(ctf_type_kind_forwarded(dict, type)), name);
  } else {
    put_definition(line, dict, type);
  }
}

void walk_converted(const char* path, Lines* lines) {
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_open(path, NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  REQUIRE(dict != NULL, ctf_errmsg(error));
  ctf_next_t* next = NULL;
  for (ctf_id_t type; (type = ctf_type_next(dict, &next, NULL, 1)) != CTF_ERR;) {
    const int kind = ctf_ext_type_kind_unsliced(dict, type);
    if (kind == CTF_K_STRUCT || kind == CTF_K_UNION || kind == CTF_K_ENUM ||
        kind == CTF_K_TYPEDEF) {
      put_definition(start_line(), dict, type);
      add_line(lines);
    }
  }
  ctf_dict_close(dict);
  ctf_close(archive);
}
