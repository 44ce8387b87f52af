/* Usage: dwarf-tool graph FILE FORM...
          dwarf-tool write FILE FORM

   FORM is annotated, merged or linked for the file's DWARF, or ctf for its CTF.
   "graph" prints a line of JSON for each; graphs.py reads it. "write" prints the bytes of each
   member in its own format; there, unfitted is annotated, but not fitted to the kernel. */
#include <ctf-dwarf.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 64, MOST_MEMBERS = 256 };

static ctf_dict_t* members[MOST_MEMBERS];
static size_t member_count;

#define REQUIRE(passed, what) ((passed) ? (void)0 : give_up(what))

static _Noreturn void give_up(const char* what) {
  fprintf(stderr, "dwarf-tool: failed at %s\n", what);
  exit(2);
}

static void require_end(ctf_dict_t* dict, const char* what) {
  REQUIRE(ctf_errno(dict) == ECTF_NEXT_END, what);
}

static void put_text(const char* lead, const char* text) {
  printf("%s\"", lead);
  for (; *text; text++)
    if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
      printf("\\u%04x", (unsigned)*text);
    else
      putchar(*text);
  putchar('"');
}

/* A number that no other type of the archive has. */
static uint64_t key_of(ctf_dict_t* dict, ctf_id_t type) {
  uint64_t position = 0;
  if (ctf_type_ischild(dict, type))
    while (position < member_count && members[position] != dict)
      position++;
  return position << 32 | type;
}

static void put_key(const char* lead, ctf_dict_t* dict, ctf_id_t type) {
  REQUIRE(type != CTF_ERR, lead);
  printf("%s%" PRIu64, lead, key_of(dict, type));
}

static void put_members(ctf_dict_t* dict, ctf_id_t type) {
  printf(",\"members\":[");
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member = 0;
  const char* lead = "[";
  for (ssize_t offset; (offset = ctf_member_next(dict, type, &next, &name, &member, 0)) >= 0;
       lead = ",[") {
    ctf_encoding_t slice = {0};
    if (member != 0 && ctf_ext_type_kind_unsliced(dict, member) == CTF_K_SLICE) {
      REQUIRE(ctf_type_encoding(dict, member, &slice) == 0, "a slice");
      member = ctf_type_reference(dict, member);
    }
    put_text(lead, name);
    put_key(",", dict, member);
    printf(",%zd,%u]", offset + (ssize_t)slice.cte_offset, slice.cte_bits);
  }
  require_end(dict, "members");
  putchar(']');
}

static void put_enumerators(ctf_dict_t* dict, ctf_id_t type) {
  const int is_unsigned = ctf_ext_enum_unsigned(dict, type);
  printf(",\"unsigned\":%d,\"values\":[", is_unsigned);
  ctf_next_t* next = NULL;
  int64_t whole = 0;
  const char* lead = "[";
  for (const char* name; (name = ctf_ext_enum_next(dict, type, &next, &whole)); lead = ",[") {
    put_text(lead, name);
    printf(is_unsigned ? ",%" PRIu64 "]" : ",%" PRId64 "]", whole);
  }
  require_end(dict, "whole enumerators");

  printf("],\"ints\":[");
  int value = 0;
  lead = "[";
  for (const char* name; (name = ctf_enum_next(dict, type, &next, &value)); lead = ",[") {
    put_text(lead, name);
    printf(",%d]", value);
  }
  require_end(dict, "enumerators");
  putchar(']');
}

static void put_array(ctf_dict_t* dict, ctf_id_t type) {
  ctf_arinfo_t stored, bounds[MOST_ITEMS];
  const int count = ctf_ext_array_bounds(dict, type, bounds, MOST_ITEMS);
  REQUIRE(count > 0 && count <= MOST_ITEMS && ctf_array_info(dict, type, &stored) == 0, "an array");
  put_key(",\"type\":", dict, bounds[0].ctr_contents);
  put_key(",\"index\":", dict, stored.ctr_index);
  printf(",\"stored_bound\":%u,\"bounds\":[", stored.ctr_nelems);
  for (int at = 0; at < count; at++)
    printf("%s%u", at ? "," : "", bounds[at].ctr_nelems);
  putchar(']');
}

static void put_function(ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  ctf_id_t parameters[MOST_ITEMS];
  REQUIRE(ctf_func_type_info(dict, type, &info) == 0 && info.ctc_argc <= MOST_ITEMS &&
              ctf_func_type_args(dict, type, MOST_ITEMS, parameters) == 0,
          "a function");
  put_key(",\"type\":", dict, info.ctc_return);
  printf(",\"variadic\":%d,\"parameters\":[", (info.ctc_flags & CTF_FUNC_VARARG) != 0);
  for (uint32_t at = 0; at < info.ctc_argc; at++)
    put_key(at ? "," : "", dict, parameters[at]);
  putchar(']');
}

static void put_number(ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding;
  REQUIRE(ctf_type_encoding(dict, type, &encoding) == 0, "an encoding");
  printf(",\"format\":%u,\"bits\":%u", encoding.cte_format, encoding.cte_bits);
}

static void put_type(ctf_dict_t* dict, ctf_id_t type, int is_root) {
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  put_key("{\"key\":", dict, type);
  put_text(",\"name\":", ctf_type_name_raw(dict, type));
  printf(",\"kind\":%d,\"root\":%d,\"size\":%zd", kind, is_root != 0, ctf_type_size(dict, type));
  if (kind == CTF_K_TYPEDEF)
    printf(",\"align\":%zd", ctf_type_align(dict, type));
  if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT)
    put_number(dict, type);
  else if (kind == CTF_K_STRUCT || kind == CTF_K_UNION)
    put_members(dict, type);
  else if (kind == CTF_K_ENUM)
    put_enumerators(dict, type);
  else if (kind == CTF_K_ARRAY)
    put_array(dict, type);
  else if (kind == CTF_K_FUNCTION)
    put_function(dict, type);
  else if (kind == CTF_K_FORWARD)
    printf(",\"forwarded\":%d", ctf_type_kind_forwarded(dict, type));
  else if (kind != CTF_K_UNKNOWN)
    put_key(",\"type\":", dict, ctf_type_reference(dict, type));
  putchar('}');
}

static void put_types(void) {
  printf(",\"types\":[");
  const char* comma = "";
  for (size_t at = 0; at < member_count; at++) {
    ctf_next_t* next = NULL;
    int is_root = 0;
    for (ctf_id_t type; (type = ctf_type_next(members[at], &next, &is_root, 1)) != CTF_ERR;
         comma = ",") {
      fputs(comma, stdout);
      put_type(members[at], type, is_root);
    }
    require_end(members[at], "types");
  }
  putchar(']');
}

static void put_symbols_by_index(ctf_archive_t* archive) {
  const ctf_sect_t table = ctf_getsymsect(members[0]);
  const size_t count = table.cts_data ? table.cts_size / table.cts_entsize : 0;
  printf(",\"symbols\":[");
  for (size_t index = 0; index < count; index++) {
    ctf_id_t type = 0;
    ctf_dict_t* dict = ctf_arc_lookup_symbol(archive, index, &type, NULL);
    if (dict)
      put_key(index ? "," : "", dict, type);
    else
      printf("%snull", index ? "," : "");
    ctf_dict_close(dict);
  }
  putchar(']');
}

enum Listing { OBJECTS, FUNCTIONS, VARIABLES };

static void put_listing(const char* title, enum Listing listing) {
  printf(",\"%s\":[", title);
  const char* lead = "[";
  for (size_t at = 0; at < member_count; at++) {
    ctf_dict_t* dict = members[at];
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type;
         (type = listing == VARIABLES ? ctf_variable_next(dict, &next, &name)
                                      : ctf_symbol_next(dict, &next, &name, listing)) != CTF_ERR;
         lead = ",[") {
      put_text(lead, name);
      put_key(",", dict, type);
      putchar(']');
    }
    require_end(dict, title);
  }
  putchar(']');
}

static void put_graph(ctf_archive_t* archive, int error) {
  printf("{\"messages\":[");
  ctf_next_t* next = NULL;
  int is_warning = 0;
  const char* lead = "[";
  for (char* text; (text = ctf_errwarning_next(NULL, &next, &is_warning, NULL)); lead = ",[") {
    put_text(lead, text);
    printf(",%d]", is_warning != 0);
    free(text);
  }
  put_text("],\"error\":", archive ? "" : ctf_errmsg(error));
  if (archive) {
    printf(",\"member_count\":%zu,\"format\":%d,\"order\":%d,\"model\":%d", member_count,
           ctf_ext_format(members[0]), ctf_ext_byte_order(members[0]), ctf_getmodel(members[0]));
    put_types();
    put_symbols_by_index(archive);
    put_listing("objects", OBJECTS);
    put_listing("functions", FUNCTIONS);
    put_listing("variables", VARIABLES);
  }
  puts("}");
}

static void put_bytes(ctf_dict_t* dict, bool is_unfitted) {
  const ctf_ext_write_options_t options = {.size = sizeof options,
                                           .format = ctf_ext_format(dict),
                                           .byte_order = ctf_ext_byte_order(dict),
                                           .kernel = is_unfitted ? CTF_EXT_KERNEL_IGNORE
                                                                 : CTF_EXT_KERNEL_DEFAULT};
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, &options, &size);
  REQUIRE(bytes && fwrite(bytes, 1, size, stdout) == size, "writing");
  free(bytes);
}

static ctf_archive_t* open_as(const char* path, const char* form, int* error) {
  if (strcmp(form, "ctf") == 0)
    return ctf_ext_open(path, CTF_EXT_FROM_CTF, error);
  ctf_dwarf_options_t options = {.size = sizeof options};
  if (strcmp(form, "merged") == 0)
    options.form = CTF_DWARF_MERGED;
  else if (strcmp(form, "linked") == 0)
    options.form = CTF_DWARF_LINKED;
  else
    REQUIRE(strcmp(form, "annotated") == 0 || strcmp(form, "unfitted") == 0, form);
  return ctf_dwarf_open(path, &options, error);
}

static void open_members(ctf_archive_t* archive) {
  ctf_next_t* next = NULL;
  int error = 0;
  while (member_count < MOST_MEMBERS &&
         (members[member_count] = ctf_archive_next(archive, &next, NULL, 0, &error)))
    member_count++;
  REQUIRE(error == ECTF_NEXT_END && member_count > 0, "opening the members");
}

int main(int argc, char** argv) {
  REQUIRE(argc > 3, "the arguments");
  for (int at = 3; at < argc; at++) {
    int error = 0;
    ctf_archive_t* archive = open_as(argv[2], argv[at], &error);
    if (archive)
      open_members(archive);
    if (strcmp(argv[1], "graph") == 0) {
      put_graph(archive, error);
    } else {
      REQUIRE(archive != NULL, ctf_errmsg(error));
      for (size_t member = 0; member < member_count; member++)
        put_bytes(members[member], strcmp(argv[at], "unfitted") == 0);
    }
    while (member_count > 0)
      ctf_dict_close(members[--member_count]);
    ctf_close(archive);
  }
  return 0;
}
