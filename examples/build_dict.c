/* Writes a dict that describes a linked list to standard output. */

#include <ctf-api.h>
#include <stdio.h>
#include <unistd.h>

static int add_list(ctf_dict_t* dict) {
  const ctf_encoding_t signed_32 = {.cte_format = CTF_INT_SIGNED, .cte_bits = 32};
  ctf_id_t integer = ctf_add_integer(dict, CTF_ADD_ROOT, "int", &signed_32);
  ctf_id_t node = ctf_add_struct(dict, CTF_ADD_ROOT, "node");
  if (integer == CTF_ERR || node == CTF_ERR)
    return -1;
  ctf_id_t pointer = ctf_add_pointer(dict, CTF_ADD_ROOT, node);
  if (pointer == CTF_ERR || ctf_add_member(dict, node, "value", integer) != 0)
    return -1;
  return ctf_add_member(dict, node, "next", pointer);
}

int main(void) {
  int error = 0;
  ctf_dict_t* dict = ctf_create(&error);
  if (dict && (add_list(dict) != 0 || ctf_write(dict, STDOUT_FILENO) != 0))
    error = ctf_errno(dict);
  ctf_dict_close(dict);
  if (error)
    fprintf(stderr, "build_dict: %s\n", ctf_errmsg(error));
  return error ? 1 : 0;
}
