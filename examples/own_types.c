/* Finds a struct in this program's own CTF. Compile it with -gctf. */

#include <ctf-api.h>
#include <stddef.h>
#include <stdio.h>

struct packet {
  char kind;
  int length;
  short ports[2];
} last_packet;

int main(void) {
  int error;
  ctf_archive_t* archive = ctf_open("/proc/self/exe", NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  ctf_close(archive);
  if (!dict) {
    fprintf(stderr, "own_types: %s\n", ctf_errmsg(error));
    return 1;
  }

  ctf_membinfo_t ports;
  ctf_id_t packet = ctf_lookup_by_name(dict, "struct packet");
  int failed = packet == CTF_ERR || ctf_member_info(dict, packet, "ports", &ports) != 0;
  if (failed) {
    fprintf(stderr, "own_types: %s\n", ctf_errmsg(ctf_errno(dict)));
  } else {
    printf("size: CTF %zd, compiler %zu\n", ctf_type_size(dict, packet), sizeof last_packet);
    printf("ports: CTF %lu, compiler %zu\n", ports.ctm_offset / 8, offsetof(struct packet, ports));
  }
  ctf_dict_close(dict);
  return failed;
}
