/* libbpf's side of the BTF workloads. It is loaded by path, so the build needs no part of it. */

#include <errno.h>
#include <string.h>

#include "btf_records.h"
#include "btf_side.h"
#include "library.h"

/* The interface of libbpf.so.1, with a struct btf as void and a struct btf_type as its words. */
static struct {
  void* (*parse)(const char* path, void* extension);
  void* (*parse_split)(const char* path, void* base);
  void* (*new_empty)(void);
  void (*free)(void* btf);
  int32_t (*find_by_name_kind)(const void* btf, const char* name, uint32_t kind);
  uint32_t (*type_cnt)(const void* btf);
  uint32_t* (*type_by_id)(const void* btf, uint32_t id);
  int (*add_btf)(void* btf, const void* source);
  int (*add_type)(void* btf, const void* source, const uint32_t* record);
  int (*dedup)(void* btf, const void* options);
  void* (*raw_data)(const void* btf, uint32_t* size);
} bpf;

static void* must_have(void* result, const char* what) {
  if (!result) {
    fail(what, strerror(errno));
  }
  return result;
}

static uint32_t must_succeed(int result, const char* what) {
  if (result < 0) {
    fail(what, strerror(-result));
  }
  return (uint32_t)result;
}

static void* open_file(const char* path) { return must_have(bpf.parse(path, NULL), path); }

static uint32_t find_struct(void* btf, const char* name) {
  return must_succeed(bpf.find_by_name_kind(btf, name + strlen(STRUCT_PREFIX), KIND_STRUCT), name);
}

static void close_file(void* btf) { bpf.free(btf); }

/* btf__dedup works within one BTF, and in libbpf 1.1 btf__add_btf refuses a split one. */
static void append_module(void* all, void* kernel, const char* path) {
  void* module = must_have(bpf.parse_split(path, kernel), path);
  const uint32_t first_id = bpf.type_cnt(kernel);
  const uint32_t end_id = bpf.type_cnt(module);
  const uint32_t shift = bpf.type_cnt(all) - first_id;
  for (uint32_t id = first_id; id < end_id; id++) {
    const uint32_t copy = must_succeed(bpf.add_type(all, module, bpf.type_by_id(module, id)), path);
    shift_references(bpf.type_by_id(all, copy), first_id, shift);
  }
  bpf.free(module);
}

static void* start_merge(struct paths paths) {
  void* kernel = open_file(paths.items[0]);
  void* all = must_have(bpf.new_empty(), "btf__new_empty");
  must_succeed(bpf.add_btf(all, kernel), "btf__add_btf");
  for (size_t i = 1; i < paths.count; i++) {
    append_module(all, kernel, paths.items[i]);
  }
  bpf.free(kernel);
  return all;
}

static void merge(void* all) { must_succeed(bpf.dedup(all, NULL), "btf__dedup"); }

static struct bytes write_merged(void* all) {
  uint32_t size = 0;
  void* data = must_have(bpf.raw_data(all, &size), "btf__raw_data");
  return (struct bytes){data, size};
}

const struct btf_side* load_libbpf(const char* path) {
  void* handle = open_library(path);
#define LOAD(name) *(void**)&bpf.name = find_function(handle, "btf__" #name)
  LOAD(parse);
  LOAD(parse_split);
  LOAD(new_empty);
  LOAD(free);
  LOAD(find_by_name_kind);
  LOAD(type_cnt);
  LOAD(type_by_id);
  LOAD(add_btf);
  LOAD(add_type);
  LOAD(dedup);
  LOAD(raw_data);
#undef LOAD
  static const struct btf_side side = {open_file, find_struct,  close_file, start_merge,
                                       merge,     write_merged, close_file};
  return &side;
}
