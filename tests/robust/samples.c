#include "samples.h"

raw_dict* sample_unit(const char* cu_name, unsigned size) {
  raw_dict* raw = new_unit(cu_name);
  raw_struct(raw, "s", size,
             MEMBERS({"next", SAMPLE_POINTER, 0}, {"", SAMPLE_UNION, 64}, {"e", SAMPLE_ENUM, 96}));
  raw_pointer(raw, SAMPLE_STRUCT);
  raw_enum(raw, "colour", 4, ENUMERATORS({"RED", 1}, {"GREEN", 2}));
  raw_function(raw, INT, ARGUMENTS(SAMPLE_POINTER, INT));
  raw_union(raw, NULL, 4, MEMBERS({"x", INT, 0}, {"y", INT, 0}));
  raw_typedef(raw, "table_t", raw_array(raw, raw_const(raw, SAMPLE_POINTER), 3));
  raw_forward(raw, "opaque", CTF_K_STRUCT);
  raw_slice(raw, INT, 1, 0, 3);
  raw_label(raw, "base", raw_double(raw));
  raw_variable(raw, "head", SAMPLE_POINTER);
  raw_object_symbol(raw, "object", SAMPLE_STRUCT);
  raw_function_symbol(raw, "function", SAMPLE_FUNCTION);
  raw->flags |= CTF_F_NEWFUNCINFO;
  return raw;
}

raw_symtab* sample_symbols(void) {
  raw_symtab* table = raw_symtab_new();
  raw_symbol(table, "object", STT_OBJECT);
  raw_symbol(table, "function", STT_FUNC);
  return table;
}

byte_span sample_archive(void) {
  raw_dict* child = raw_new_child();
  raw_pointer(child, raw_typedef(child, "local_t", SAMPLE_STRUCT));
  return raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", raw_finish(sample_unit("p.c", 16))},
                                                     {"a.c", raw_finish(child)}));
}

byte_span sample_object(byte_span ctf) {
  const raw_symtab* table = sample_symbols();
  return raw_elf((raw_elf_contents){.elf_class = table->elf_class, .ctf = ctf, .symtab = table});
}

byte_span sample_library(byte_span one, byte_span other) {
  return raw_static_library(sample_object(one), sample_object(other));
}

byte_span converted(ctf_dict_t* dict, ctf_ext_write_options_t options) {
  byte_span bytes = {NULL, 0};
  options.size = sizeof options;
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  ck_assert_ptr_nonnull(bytes.data);
  return bytes;
}
