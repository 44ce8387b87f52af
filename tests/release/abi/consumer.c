/* A user of the installed library. It reads its own CTF and compares that with the compiler.
   The argument is its object file if OPEN_FILES is defined, and else its bare .ctf section.
   With FROM_DWARF it reads the DWARF of its object or executable instead. */

#ifdef FROM_DWARF
#include <ctf-dwarf.h>
#endif
#include <ctf-ext.h>
#include <stddef.h>
#include <stdio.h>

struct probe {
  char first;
  long second;
  short third[3];
} probe;

static ctf_archive_t* open_input(const char* path, int* error) {
#if defined FROM_DWARF
  return ctf_dwarf_open(path, NULL, error);
#elif defined OPEN_FILES
  return ctf_open(path, NULL, error);
#else
  static char bytes[1 << 20];
  FILE* file = fopen(path, "rb");
  if (!file)
    return NULL;
  ctf_sect_t section = {".ctf", bytes, fread(bytes, 1, sizeof bytes, file), 1};
  fclose(file);
  return ctf_arc_bufopen(&section, NULL, NULL, error);
#endif
}

int main(int argc, char** argv) {
  int error = 0;
  ctf_archive_t* archive = argc == 2 ? open_input(argv[1], &error) : NULL;
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  if (!dict) {
    fprintf(stderr, "cannot open the input: %s\n", ctf_errmsg(error));
    return 1;
  }
  ctf_id_t type = ctf_lookup_by_name(dict, "struct probe");
  ctf_membinfo_t member;
  int agrees = ctf_type_size(dict, type) == sizeof probe &&
               ctf_member_info(dict, type, "third", &member) == 0 &&
               member.ctm_offset == CHAR_BIT * offsetof(struct probe, third);
  puts(agrees ? "agrees" : "differs");
  ctf_dict_close(dict);
  ctf_arc_close(archive);
  return 0;
}
