/* Writes the types in a file's DWARF to standard output, as BTF. Link it with libctf-dwarf. */

#include <ctf-dwarf.h>
#include <stdio.h>
#include <stdlib.h>

static void print_messages(ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &it, NULL, NULL)); free(text))
    fprintf(stderr, "dwarf_to_btf: %s\n", text);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: dwarf_to_btf FILE >OUTPUT\n");
    return 2;
  }
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_open(argv[1], NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  ctf_close(archive);
  print_messages(NULL);
  if (!dict) {
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(error));
    return 1;
  }

  ctf_ext_write_options_t options = {.size = sizeof options, .format = CTF_EXT_FORMAT_BTF};
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, &options, &size);
  print_messages(dict);
  int failed = !bytes || fwrite(bytes, 1, size, stdout) != size || fflush(stdout) != 0;
  if (!bytes)
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(ctf_errno(dict)));
  else if (failed)
    perror("dwarf_to_btf");
  free(bytes);
  ctf_dict_close(dict);
  return failed;
}
