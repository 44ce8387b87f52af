#include "btf_samples.h"

#include "raw_elf.h"

raw_btf* btf_kernel_as(btf_format format) {
  raw_btf* btf = btf_new_as(format);
  btf_int(btf, "int", 4);
  btf_int(btf, "long int", 8);
  btf_float(btf, "double", 8);
  btf_pointer(btf, btf_type_tag(btf, "user", K_INT));
  btf_struct(flagged(btf), "node", 24,
             ITEMS({"next", K_NODE_POINTER, 0}, {"data", K_USER_POINTER, 64},
                   {"bits", K_INT, BIT_FIELD(128, 3)}));
  btf_pointer(btf, K_NODE);
  btf_enum(flagged(btf), "sign", 4, ITEMS({"LOW", 0, -1}, {"HIGH", 0, 1}));
  btf_enum64(btf, "wide", ITEMS({"SMALL", 0, 1}, {"HUGE", 0, INT64_C(1) << 40}));
  btf_prototype(btf, K_INT, ITEMS({"from", K_NODE_POINTER, 0}, {"count", K_INT, 0}, {"", 0, 0}));
  btf_function(btf, "walk", K_PROTOTYPE, BTF_GLOBAL);
  btf_variable(btf, "head", K_NODE_POINTER, BTF_STATIC);
  btf_section(btf, ".data", 32, ENTRIES({K_HEAD, 16, 8}));
  btf_decl_tag(btf, "kfunc", K_WALK, -1);
  btf_decl_tag(btf, "guarded", K_NODE, 1);
  btf_pointer(btf, 0);
  btf_array(btf, K_DOUBLE, 5);
  btf_forward(flagged(btf), "opaque");
  btf_typedef(btf, "node_t", K_NODE);
  btf_union(btf, "either", 8, ITEMS({"whole", K_INT, 0}, {"real", K_DOUBLE, 0}));
  btf_const(btf, btf_record(btf, BTF_VOLATILE, NULL, 0, K_NODE_POINTER));
  btf_record(btf, BTF_RESTRICT, NULL, 0, K_CONST);
  return btf;
}

raw_btf* btf_kernel(void) { return btf_kernel_as(btf_new()->format); }

static raw_btf* module_of(const raw_btf* base, uint32_t node, uint32_t user_tag) {
  raw_btf* btf = btf_new_split(base);
  const uint32_t last = base->next_id - 1;
  btf_struct(flagged(btf), "device", 40,
             ITEMS({"link", node, 0}, {"owner", last + M_USER_POINTER, 192},
                   {"flags", K_INT, BIT_FIELD(256, 2)}));
  btf_pointer(btf, user_tag);
  btf_pointer(btf, last + M_DEVICE);
  btf_prototype(btf, 0, ITEMS({"device", last + M_DEVICE_POINTER, 0}));
  btf_function(btf, "probe", last + M_PROTOTYPE, BTF_GLOBAL);
  btf_variable(btf, "driver", last + M_DEVICE, BTF_GLOBAL);
  btf_enum(btf, "state", 4, ITEMS({"IDLE", 0, 0}));
  return btf;
}

raw_btf* btf_module(const raw_btf* kernel) { return module_of(kernel, K_NODE, K_USER_TAG); }

raw_btf* btf_outline(void) {
  raw_btf* btf = btf_new();
  btf_int(btf, "int", 4);
  btf_struct(btf, "node", 24, NO_ITEMS);
  return btf;
}

raw_btf* btf_outlined_module(void) {
  raw_btf* btf = module_of(btf_outline(), 2, 2 + MODULE_RECORDS + 1);
  btf_type_tag(btf, "user", K_INT);
  return btf;
}

byte_span btf_object(const raw_btf* btf, const raw_btf* outline) {
  return raw_elf(
      (raw_elf_contents){.elf_class = {true, HOST_IS_BIG_ENDIAN},
                         .btf = btf_finish(btf),
                         .btf_base = outline != NULL ? btf_finish(outline) : (byte_span){NULL, 0}});
}
