/* Opening objects that libbfd has opened. */
#define PACKAGE "libctf" /* bfd.h refuses to compile without one. */
#include <bfd.h>

#include "btf_samples.h"
#include "samples.h"

static void close_bfd(void* object) { bfd_close(object); }

static bfd* open_object(const char* path, const char* target) {
  bfd_init();
  bfd* object = scratch_defer(close_bfd, bfd_openr(path, target));
  ck_assert(object != NULL && bfd_check_format(object, bfd_object));
  return object;
}

static void assert_is_sample(ctf_archive_t* archive) {
  ctf_dict_t* dict = open_member(keep_archive(archive), NULL);
  assert_size(dict, "struct s", 16);
  assert_name(dict, ctf_lookup_by_symbol_name(dict, "object"), "struct s");
}

TEST(an_elf_object_gives_its_types_and_symbols) {
  const byte_span ctf = raw_finish(sample_unit("a.c", 16));
  ctf_archive_t* archive = ctf_bfdopen(open_object(scratch_file(sample_object(ctf)), NULL), NULL);
  assert_is_sample(archive);
  assert_id(ctf_lookup_by_symbol(open_member(archive, NULL), 2), SAMPLE_FUNCTION);
}

TEST(an_object_without_ctf_can_lend_its_symbols) {
  bfd* object = open_object(scratch_file(sample_object((byte_span){NULL, 0})), NULL);
  int error = 0;
  ck_assert_ptr_null(ctf_bfdopen(object, &error));
  assert_error(error, ECTF_NOCTFDATA);
  const ctf_sect_t* section = ctf_section(raw_finish(sample_unit("a.c", 16)));
  ctf_archive_t* archive = ctf_bfdopen_ctfsect(object, section, &error);
  assert_is_sample(archive);
  assert_id(ctf_lookup_by_symbol(open_member(archive, NULL), 1), SAMPLE_STRUCT);
}

/* Otherwise ld would link it. */
TEST(btf_is_passed_over) {
  bfd* object = open_object(scratch_file(btf_object(btf_kernel(), NULL)), NULL);
  int error = 0;
  ck_assert_ptr_null(ctf_bfdopen(object, &error));
  assert_error(error, ECTF_NOCTFDATA);
  const raw_symtab* table = sample_symbols();
  const byte_span both = raw_elf((raw_elf_contents){.elf_class = table->elf_class,
                                                    .ctf = raw_finish(sample_unit("a.c", 16)),
                                                    .btf = btf_finish(btf_kernel()),
                                                    .symtab = table});
  assert_is_sample(ctf_bfdopen(open_object(scratch_file(both), NULL), NULL));
}

/* Every build of libbfd has the target "binary", whose one section is the whole file. */
TEST(an_object_of_another_format_gives_its_types) {
  const byte_span ctf = raw_finish(sample_unit("a.c", 16));
  bfd* object = open_object(scratch_file(ctf), "binary");
  bfd_rename_section(bfd_get_section_by_name(object, ".data"), ".ctf");
  assert_is_sample(ctf_bfdopen(object, NULL));
  assert_is_sample(ctf_bfdopen_ctfsect(object, ctf_section(ctf), NULL));
}
