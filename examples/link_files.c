/* Merges the CTF of the files that are named, and writes the result to standard output. */

#include <ctf-api.h>
#include <stdio.h>
#include <stdlib.h>

enum { COMPRESS_FROM = 4096 };

static unsigned char* link_files(ctf_dict_t* output, char** paths, size_t* size) {
  for (; *paths; paths++)
    if (ctf_link_add_ctf(output, NULL, *paths) != 0)
      return NULL;
  if (ctf_link(output, CTF_LINK_SHARE_UNCONFLICTED) != 0)
    return NULL;
  return ctf_link_write(output, size, COMPRESS_FROM);
}

static void print_messages(ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &it, NULL, NULL)); free(text))
    fprintf(stderr, "link_files: %s\n", text);
}

int main(int argc, char** argv) {
  if (argc < 2) {
    fprintf(stderr, "usage: link_files FILE... >OUTPUT\n");
    return 2;
  }
  int error = 0;
  size_t size = 0;
  ctf_dict_t* output = ctf_create(&error);
  unsigned char* bytes = output ? link_files(output, argv + 1, &size) : NULL;
  if (!bytes)
    fprintf(stderr, "link_files: %s\n", ctf_errmsg(output ? ctf_errno(output) : error));
  print_messages(output);
  ctf_dict_close(output);

  int written = bytes && fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0;
  if (bytes && !written)
    perror("link_files");
  free(bytes);
  return written ? 0 : 1;
}
