/* Output of the installed compiler and linker, from the sources in inputs/. */
#include "testing.h"

static ctf_archive_t* open_input(const char* name) {
  return keep_archive(ctf_open(scratch_format("%s/%s", INPUT_DIR, name), NULL, NULL));
}

static const char* const packet_files[] = {"packet.o", "packet.so", "packet-partial.o"};

static unsigned long offset_of(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  ctf_membinfo_t member;
  ck_assert_int_eq(ctf_member_info(dict, type, name, &member), 0);
  return member.ctm_offset;
}

TEST_EACH(members_inside_unnamed_members_count_from_the_outside, COUNT_OF(packet_files)) {
  ctf_dict_t* dict = open_member(open_input(packet_files[row]), NULL);
  ctf_id_t packet = ctf_lookup_by_name(dict, "struct packet");
  ck_assert_uint_eq(offset_of(dict, packet, "port"), 64);
  ck_assert_uint_eq(offset_of(dict, packet, "raw"), 96);
}

TEST_EACH(symbols_are_found_by_name, COUNT_OF(packet_files)) {
  static const char* const symbols[][2] = {
      {"last_packet", "struct packet"},        {"send_packet", "int (*) (struct packet *)"},
      {"accept_packet", "int (*) (int, int)"}, {"route_packet", "int (*) ()"},
      {"drop_packet", "int (*) (int, ...)"},
  };
  ctf_archive_t* archive = open_input(packet_files[row]);
  for (size_t i = 0; i < COUNT_OF(symbols); i++) {
    ctf_id_t type = 0;
    ctf_dict_t* dict = keep_dict(ctf_arc_lookup_symbol_name(archive, symbols[i][0], &type, NULL));
    assert_name(dict, type, symbols[i][1]);
  }
}

TEST(an_enum_bit_field_has_its_enumerators) {
  ctf_dict_t* dict = open_member(open_input("packet.o"), NULL);
  ctf_membinfo_t member;
  ck_assert_int_eq(
      ctf_member_info(dict, ctf_lookup_by_name(dict, "struct gearbox"), "gear", &member), 0);
  assert_text(list_enumerators(dict, member.ctm_type), "NEUTRAL=0 REVERSE=3");
}

TEST(array_bounds_print_as_in_the_source) {
  ctf_dict_t* dict = open_member(open_input("packet.o"), NULL);
  ctf_id_t grid = ctf_lookup_by_symbol_name(dict, "grid");
  ctf_arinfo_t outer;
  ck_assert_int_eq(ctf_array_info(dict, grid, &outer), 0);
  /* GNU reverses whatever is stored, which only suits compilers that store it inside out. */
  bool reversed = in_gnu_mode() && outer.ctr_nelems == 2;
  assert_name(dict, grid, reversed ? "short int [7][2]" : "short int [2][7]");
}

TEST(one_source_compiled_three_ways_keeps_three_layouts) {
  static const struct {
    const char* symbol;
    ssize_t size;
  } slots[] = {{"wide_slot", 32}, {"narrow_slot", 1}, {"plain_slot", 4}};
  ctf_archive_t* archive = open_input("slots.so");
  for (size_t i = 0; i < COUNT_OF(slots); i++) {
    ctf_id_t type = 0;
    ctf_dict_t* dict = keep_dict(ctf_arc_lookup_symbol_name(archive, slots[i].symbol, &type, NULL));
    ck_assert_int_eq(ctf_type_size(dict, type), slots[i].size);
  }
}
