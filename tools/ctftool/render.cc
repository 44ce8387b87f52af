#include "render.h"

#include "types.h"

#include <algorithm>

namespace ctftool {
namespace {

// A damaged struct can contain itself, or nest untagged ones without practical end.
constexpr int max_render_depth = 64;
constexpr size_t max_nested_members = 1'000'000;

bool has_body(int kind) {
  return kind == CTF_K_STRUCT || kind == CTF_K_UNION || kind == CTF_K_ENUM;
}

void print_gap(const char* what, uint64_t from, uint64_t to, int depth) {
  if (to <= from)
    return;
  const bool in_bytes = (to - from) % 8 == 0;
  const uint64_t amount = in_bytes ? (to - from) / 8 : to - from;
  print_line("%*s/* %s: %" PRIu64 " %s%s */", depth * 2, "", what, amount,
             in_bytes ? "byte" : "bit", plural(amount));
}

void print_position(uint64_t start, const Extent& extent) {
  print("; /* offset %" PRIu64, start / 8);
  if (extent.is_bit_field)
    print(", bit %" PRIu64 ", width %" PRIu64, start % 8, extent.bits);
  else if (start % 8 != 0)
    print(", bit %" PRIu64, start % 8);
  else if (extent.is_known)
    print(", size %" PRIu64, extent.bits / 8);
  print_line(" */");
}

/// Prints one type, its subject. Each `base` is in bits from the start of the outermost struct.
class Renderer {
public:
  Renderer(const InputDict& dict, ctf_id_t subject)
      : dict_(dict.get()), place_(dict.place), subject_(subject) {}

  void print_definition() {
    // This also fails for a slice that has no base.
    if (ctf_type_kind(dict_, subject_) < 0)
      give_up(ctf_errno(dict_));
    const int kind = ctf_ext_type_kind_unsliced(dict_, subject_);
    const char* name = name_of(subject_);
    if (has_body(kind)) {
      print_body(subject_, 0, 0);
    } else if (kind == CTF_K_TYPEDEF) {
      print("typedef ");
      print_named(ctf_type_reference(dict_, subject_), name, 0, 0);
    } else {
      print_declaration(subject_, kind == CTF_K_FUNCTION ? name : "");
    }
    end_with_size();
  }

  void print_object(const char* name) {
    print_named(subject_, name, 0, 0);
    end_with_size();
  }

private:
  [[noreturn]] void give_up(int code) const {
    putchar('\n');
    report_queued(place_, dict_);
    fail(place_, "type 0x%lx: %s", subject_, ctf_errmsg(code));
  }

  const char* name_of(ctf_id_t type) const {
    const char* name = ctf_type_name_raw(dict_, type);
    if (!name)
      give_up(ECTF_BADNAME); // The library sets no error for this.
    return name;
  }

  bool is_untagged(ctf_id_t type) const {
    const char* tag = ctf_type_name_raw(dict_, type);
    return tag && !*tag && has_body(ctf_ext_type_kind_unsliced(dict_, type));
  }

  /// An untagged type is laid out in place, since it cannot be asked for by name.
  void print_named(ctf_id_t type, const char* name, uint64_t base, int depth) {
    if (!is_untagged(type))
      return print_declaration(type, name);
    print_body(type, base, depth);
    print("%s%s", *name ? " " : "", name);
  }

  void print_declaration(ctf_id_t type, const char* name) const {
    if (const Malloced<char> text{ctf_ext_type_declaration(dict_, type, name)})
      print("%s", text.get());
    else if (ctf_errno(dict_) == ECTF_NONREPRESENTABLE)
      print("/* a type that CTF cannot describe */ %s", name);
    else
      give_up(ctf_errno(dict_));
  }

  void print_body(ctf_id_t type, uint64_t base, int depth) {
    if (depth > max_render_depth || nested_members_ > max_nested_members)
      give_up(ECTF_CORRUPT);
    const int kind = ctf_type_kind(dict_, type);
    const char* tag = name_of(type);
    print_line("%s %s%s{", kind_name(kind), tag, *tag ? " " : "");
    if (kind == CTF_K_ENUM)
      print_enumerators(type, depth + 1);
    else
      print_members(type, base, depth + 1);
    print("%*s}", depth * 2, "");
  }

  void print_enumerators(ctf_id_t type, int depth) const {
    auto enumerators = enumerators_of(dict_, type);
    for (const auto& [name, value] : enumerators)
      print_line("%*s%s = %d,", depth * 2, "", name, value);
    if (enumerators.error())
      give_up(enumerators.error());
  }

  void print_members(ctf_id_t type, uint64_t base, int depth) {
    uint64_t end = base;
    bool is_end_known = true;
    auto members = members_of(dict_, type);
    for (const Member& member : members) {
      const Extent extent = extent_of(dict_, member.type);
      const uint64_t start = base + member.bit_offset + extent.first_bit;
      if (is_end_known)
        print_gap("hole", end, start, depth);
      print("%*s", depth * 2, "");
      nested_members_ += depth > 1;
      print_named(member.type, member.name, start, depth);
      print_position(start, extent);
      is_end_known = extent.is_known && (is_end_known || start > base);
      end = std::max(end, start + extent.bits);
    }
    if (members.error())
      give_up(members.error());
    if (is_end_known)
      print_gap("padding", end, base + extent_of(dict_, type).bits, depth);
  }

  void end_with_size() const {
    const ssize_t size = ctf_type_size(dict_, subject_);
    const ssize_t alignment = ctf_type_align(dict_, subject_);
    if (size >= 0 && alignment > 0 && resolved_kind(dict_, subject_) != CTF_K_FUNCTION)
      print_line("; /* size %zd, align %zd */", size, alignment);
    else
      print_line(";");
  }

  ctf_dict_t* dict_;
  Place place_;
  ctf_id_t subject_;
  size_t nested_members_ = 0;
};

} // namespace

bool render_type(const InputDict& dict, ctf_id_t type) {
  return succeeds([&] { Renderer(dict, type).print_definition(); });
}

bool render_object(const InputDict& dict, const char* name, ctf_id_t type) {
  return succeeds([&] { Renderer(dict, type).print_object(name); });
}

} // namespace ctftool
