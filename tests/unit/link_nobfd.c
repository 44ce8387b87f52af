/* Linking in the library that cannot open object files. */
#include "linking.h"

TEST(an_input_must_be_open_already) {
  ctf_dict_t* output = output_for(UNITS(unit_with_struct("a.c", 4)));
  assert_fails(output, ctf_link_add_ctf(output, NULL, "b.o"), ECTF_NEEDSBFD);
  assert_ok(output, ctf_link(output, 0));
  assert_text(describe_link(output), ".ctf: int, struct s");
}
