/* Writes the main dict of a file to standard output, in the dialect of illumos. */

#include <ctf-ext.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: to_illumos FILE >OUTPUT\n");
    return 2;
  }
  int error = 0;
  ctf_archive_t* archive = ctf_open(argv[1], NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  ctf_close(archive);

  size_t size = 0;
  ctf_ext_write_options_t options = {.size = sizeof options, .format = CTF_EXT_FORMAT_SUN_V2};
  unsigned char* bytes = dict ? ctf_ext_write(dict, &options, &size) : NULL;
  if (!bytes)
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(dict ? ctf_errno(dict) : error));
  ctf_dict_close(dict);

  int written = bytes && fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0;
  if (bytes && !written)
    perror("to_illumos");
  free(bytes);
  return written ? 0 : 1;
}
