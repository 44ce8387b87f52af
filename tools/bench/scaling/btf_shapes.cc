#include "btf_shapes.h"

#include <cstring>

namespace scaling {
namespace {

enum Kind : uint32_t {
  integer = 1,
  pointer = 2,
  array = 3,
  structure = 4,
  enumeration = 6,
  type_name = 8,
  function = 12,
  prototype = 13,
  variable = 14,
  section = 15,
  declaration_tag = 17,
  type_tag = 18,
  enumeration64 = 19,
};

using Words = std::vector<uint32_t>;
constexpr uint32_t int_type = 1;
constexpr uint32_t kind_flag = 1U << 31;
constexpr uint32_t whole = UINT32_MAX;

/// In the host's byte order.
class Btf {
public:
  /// Holds only int.
  Btf() : strings_(1, '\0') { add(integer, "int", 0, 4, {CTF_INT_SIGNED << 24 | 32}); }

  Btf split() const { return {next_id_, static_cast<uint32_t>(strings_.size())}; }
  uint32_t next_id() const { return next_id_; }

  uint32_t string(const char* text) {
    const uint32_t offset = first_string_ + strings_.size();
    strings_.append(text, std::strlen(text) + 1);
    return offset;
  }

  /// `info` is the number of items, with any kind_flag.
  uint32_t add(Kind kind, const char* name, uint32_t info, uint32_t third, const Words& data = {}) {
    words_.insert(words_.end(), {name ? string(name) : 0, kind << 24 | info, third});
    words_.insert(words_.end(), data.begin(), data.end());
    return next_id_++;
  }

  uint32_t add_struct(const char* name, uint32_t size, const char* member, uint32_t type) {
    return add(structure, name, 1, size, {string(member), type, 0});
  }
  uint32_t add_function(const char* name, const char* parameter, uint32_t type) {
    const uint32_t signature = add(prototype, nullptr, 1, int_type, {string(parameter), type});
    return add(function, name, CTF_EXT_LINKAGE_GLOBAL, signature);
  }
  uint32_t add_variable(const char* name, uint32_t type) {
    return add(variable, name, 0, type, {CTF_EXT_LINKAGE_GLOBAL});
  }
  uint32_t add_pointer(uint32_t type) { return add(pointer, nullptr, 0, type); }
  void add_tag(const char* text, uint32_t target, uint32_t item = whole) {
    add(declaration_tag, text, 0, target, {item});
  }

  /// The variables lie end to end.
  void add_section(const Words& variables, uint32_t size_of_each) {
    Words entries;
    uint32_t end = 0;
    for (const uint32_t id : variables) {
      entries.insert(entries.end(), {id, end, size_of_each});
      end += size_of_each;
    }
    add(section, ".data", variables.size(), end, entries);
  }

  Bytes bytes() const {
    const uint32_t types_size = words_.size() * sizeof(uint32_t);
    const struct {
      uint16_t magic;
      uint8_t version, flags;
      uint32_t size, types_offset, types_size, strings_offset, strings_size;
    } header{0xeb9f, 1, 0, sizeof header, 0, types_size, types_size, uint32_t(strings_.size())};
    return Bytes(reinterpret_cast<const char*>(&header), sizeof header)
        .append(reinterpret_cast<const char*>(words_.data()), types_size)
        .append(strings_);
  }

private:
  Btf(uint32_t first_id, uint32_t first_string) : next_id_(first_id), first_string_(first_string) {}

  uint32_t next_id_ = 1;
  uint32_t first_string_ = 0;
  Words words_;
  Bytes strings_;
};

constexpr uint32_t struct_size = 16;

/// A base, and the IDs of its structs sK.
struct Base {
  Btf btf;
  Words structs;
};

Base program_base(int n) {
  Base base;
  Btf& btf = base.btf;
  Words variables;
  uint32_t previous = int_type;
  for (uint32_t k = 0; k < uint32_t(n); ++k) {
    const uint32_t link = btf.add_pointer(btf.add(type_tag, "rcu", 0, previous));
    const uint32_t state = btf.add(enumeration, Name("e", k), 1, 4, {btf.string(Name("E", k)), k});
    const uint32_t slots = btf.add(array, nullptr, 0, 0, {int_type, int_type, 1});
    previous = btf.add(structure, Name("s", k), kind_flag | 3, struct_size,
                       {btf.string("m"), link, 0, btf.string("slots"), slots, 64,
                        btf.string("state"), state, (1 + k % 31) << 24 | 96});
    base.structs.push_back(previous);
    btf.add(type_name, Name("t", k), 0, previous);
    btf.add_tag("kfunc", btf.add_function(Name("f", k), "self", btf.add_pointer(previous)));
    btf.add_tag("shared", variables.emplace_back(btf.add_variable(Name("v", k), previous)));
  }
  btf.add_section(variables, struct_size);
  return base;
}

Base distilled_base(int n) {
  Base base;
  for (int k = 0; k < n; ++k)
    base.structs.push_back(base.btf.add(structure, Name("s", k), 0, struct_size));
  return base;
}

void add_holder(Btf& module, const Base& base, size_t k) {
  const uint32_t type = module.add_struct(Name("m", k), struct_size, "held", base.structs[k]);
  module.add_function(Name("probe", k), "self", module.add_pointer(type));
}

Bytes module_over(const Base& base) {
  Btf module = base.btf.split();
  for (size_t k = 0; k < base.structs.size(); ++k)
    add_holder(module, base, k);
  return module.bytes();
}

void add_namesakes(Btf& btf, int k) {
  const uint32_t type = btf.add_struct("priv", 4, Name("m", k), int_type);
  btf.add_tag("once", btf.add_function("init", "self", btf.add_pointer(type)));
  btf.add_section({btf.add_variable("count", type)}, 4);
}

} // namespace

Bytes btf_program(int n) { return program_base(n).btf.bytes(); }

Bytes btf_functions(int n) {
  Btf btf;
  for (int k = 0; k < n; ++k)
    btf.add_function(Name("f", k), Name("p", k), int_type);
  return btf.bytes();
}

Bytes btf_namesakes(int n) {
  Btf btf;
  for (int k = 0; k < n; ++k)
    add_namesakes(btf, k);
  return btf.bytes();
}

Bytes btf_tags(int n) {
  Btf btf;
  Words members;
  Words parameters;
  for (uint32_t k = 0; k < uint32_t(n); ++k) {
    const uint32_t name = btf.string(Name("m", k));
    const uint32_t tagged = btf.add(type_tag, Name("space", k), 0, int_type);
    members.insert(members.end(), {name, tagged, 32 * k});
    parameters.insert(parameters.end(), {name, tagged});
  }
  const uint32_t wide = btf.add(structure, "wide", n, 4 * n, members);
  const uint32_t signature = btf.add(prototype, nullptr, n, int_type, parameters);
  const uint32_t call = btf.add(function, "call", CTF_EXT_LINKAGE_GLOBAL, signature);
  for (int k = n - 1; k >= 0; --k)
    for (const uint32_t target : {wide, call}) {
      btf.add_tag(Name("whole", k), target);
      btf.add_tag("item", target, k);
    }
  return btf.bytes();
}

Bytes btf_section(int n) {
  Btf btf;
  Words variables(n);
  for (int k = 0; k < n; ++k)
    variables[k] = btf.add_variable(Name("v", k), int_type);
  btf.add_section(variables, 4);
  return btf.bytes();
}

Bytes btf_enum64(int n) {
  Btf btf;
  Words items;
  for (uint32_t k = 0; k < uint32_t(n); ++k)
    items.insert(items.end(), {btf.string(Name("W", k)), k % 2 ? 0 : k, k % 2 ? k : 0});
  btf.add(enumeration64, "wide", n, 8, items);
  return btf.bytes();
}

Bytes btf_typedefs(int n) {
  Btf btf;
  Words members;
  for (uint32_t k = 0; k < uint32_t(n); ++k) {
    const uint32_t next = k + 1 < uint32_t(n) ? btf.next_id() + 1 : int_type;
    const uint32_t type = btf.add(type_name, Name("link", k), 0, next);
    members.insert(members.end(), {btf.string(Name("m", k)), type, 32 * k});
  }
  btf.add(structure, "outer", n, 4 * n, members);
  return btf.bytes();
}

Bytes btf_module(int n) { return module_over(program_base(n)); }

Bytes btf_distilled_module(int n) {
  const Base base = distilled_base(n);
  return elf_object_of({{".BTF", module_over(base)}, {".BTF.base", base.btf.bytes()}}, {});
}

std::vector<Bytes> btf_modules(int n) {
  const Base base = program_base(n);
  std::vector<Bytes> modules;
  for (int k = 0; k < n; ++k) {
    Btf module = base.btf.split();
    add_holder(module, base, k);
    add_namesakes(module, k);
    modules.push_back(module.bytes());
  }
  return modules;
}

Bytes btf_object(int n) { return elf_object_of({{".BTF", btf_program(n)}}, symbols_of_program(n)); }

Bytes btf_joined(int n) {
  Bytes joined;
  for (int k = 0; k < n; ++k) {
    Btf btf;
    add_namesakes(btf, k);
    joined += btf.bytes();
  }
  return elf_object_of({{".BTF", joined}}, {});
}

} // namespace scaling
