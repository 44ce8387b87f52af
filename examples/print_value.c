/* Prints one of this program's own variables by its type. Compile it with -gctf -rdynamic. */

#include <ctf-ext.h>
#include <stdio.h>
#include <stdlib.h>

struct job {
  char name[8];
  enum { WAITING, RUNNING } state : 2;
  int priority : 5;
  struct {
    short x, y;
  } corners[2];
} job = {"render", RUNNING, -3, {{1, 2}, {3, 4}}};

static int print_job(ctf_dict_t* dict) {
  ctf_id_t type = ctf_lookup_by_symbol_name(dict, "job");
  ctf_ext_place_t place;
  if (type == CTF_ERR || ctf_ext_path_place(dict, type, NULL, &place) != 0)
    return -1;
  char* text = ctf_ext_format_value(dict, &place, &job, sizeof job, NULL);
  if (!text)
    return -1;
  puts(text);
  free(text);

  ctf_ext_scalar_t scalar;
  if (ctf_ext_path_place(dict, type, "priority", &place) != 0 ||
      ctf_ext_read_scalar(dict, &place, &job, sizeof job, 0, &scalar) != 0)
    return -1;
  printf("priority: %lld\n", (long long)scalar.low);
  return 0;
}

int main(void) {
  int error;
  ctf_archive_t* archive = ctf_open("/proc/self/exe", NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  ctf_close(archive);
  int failed = !dict || print_job(dict) != 0;
  if (failed)
    fprintf(stderr, "print_value: %s\n", ctf_errmsg(dict ? ctf_errno(dict) : error));
  ctf_dict_close(dict);
  return failed;
}
