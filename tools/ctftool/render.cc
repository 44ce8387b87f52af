#include "render.h"

#include "escape.h"
#include "formats.h"
#include "types.h"

#include <algorithm>
#include <map>
#include <set>

namespace ctftool {
namespace {

// A small file can nest untagged structs without practical end.
constexpr size_t max_nested_lines = 1'000'000;
constexpr size_t max_indent_bytes = size_t{1} << 28;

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

void print_after_body(const char* name) { print("%s%s", *name ? " " : "", name); }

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

std::string constant_of(const Enumerator& enumerator) {
  if (enumerator.is_unsigned)
    return enumerator.digits() + (enumerator.value < 0 ? "ULL" : "");
  // C has no literal for the least value.
  return enumerator.value == INT64_MIN ? std::to_string(INT64_MIN + 1) + " - 1"
                                       : enumerator.digits();
}

/// By the position of the member that each is on.
using DeclarationTags = std::multimap<long, Tag>;
constexpr long on_the_whole = -1;

bool print_section(const InputDict& dict, const Annotation& section) {
  print("/* section %s, size %" PRIu64, c_string(section.name).c_str(), section.size);
  auto entries = entries_of(dict.get(), section.id);
  for (const auto& [id, size, offset] : entries) {
    const std::optional<Annotation> entry = annotation_at(dict.get(), id);
    putchar('\n');
    print("     0x%lx %s: offset %zu, size %zu", id, c_string(entry ? entry->name : "").c_str(),
          offset, size);
  }
  print_line(" */");
  return dict.reached_end(entries);
}

void print_tag_record(const Annotation& tag) {
  print("/* %s %s%s on ", annotation_kind_name(tag.kind), tag.is_attribute ? "attribute " : "",
        c_string(tag.name).c_str());
  if (tag.item != on_the_whole)
    print("item %ld of ", tag.item);
  print_line("0x%lx */", tag.type);
}

/// Prints one type, its subject.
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
      print_body(subject_);
    } else if (kind == CTF_K_TYPEDEF) {
      print("typedef ");
      print_named(ctf_type_reference(dict_, subject_), name);
      print_tags(tags_on(subject_), on_the_whole);
    } else {
      print_declaration(subject_, kind == CTF_K_FUNCTION ? name : "");
    }
    end_with_size();
  }

  void print_object(const char* name) {
    print_named(subject_, name);
    end_with_size();
  }

  /// The subject is its type. `section` may be null.
  void print_declared(const Annotation& declared, const char* section) {
    const int linkage = ctf_ext_type_linkage(dict_, declared.id);
    if (linkage == CTF_EXT_LINKAGE_STATIC || linkage == CTF_EXT_LINKAGE_EXTERN)
      print("%s ", linkage_name(dict_, declared.id));
    if (declared.kind == CTF_EXT_K_FUNC_LINKAGE) {
      print_declaration(declared.id, declared.name);
    } else {
      if (subject_ == 0 && linkage == CTF_EXT_LINKAGE_EXTERN)
        print("void %s", declared.name);
      else
        print_named(subject_, declared.name);
      print_tags(tags_on(declared.id), on_the_whole);
    }
    if (section)
      print(" __attribute__((section(%s)))", c_string(section).c_str());
    end_with_size();
  }

private:
  /// A struct or union whose closing brace is still to come. Positions are in bits from the start
  /// of the outermost.
  struct OpenBody {
    ctf_id_t type;
    std::vector<Member> members;
    size_t next;
    uint64_t base;
    uint64_t end; ///< Of the members so far.
    bool is_end_known;
    int error; ///< What cut the members short. Those before it are still printed.
    DeclarationTags tags;
  };

  [[noreturn]] void give_up(const std::string& reason) const {
    putchar('\n');
    report_queued(place_, dict_);
    fail(place_, "type 0x%lx: %s", subject_, reason.c_str());
  }
  [[noreturn]] void give_up(int code) const { give_up(ctf_errmsg(code)); }

  void print_tags(const DeclarationTags& tags, long item) const {
    for (auto [next, end] = tags.equal_range(item); next != end; ++next) {
      const ctf_ext_tag_t tag{CTF_EXT_K_DECL_TAG, item, next->second.is_attribute};
      const Malloced<char> attribute(ctf_ext_tag_attribute(dict_, next->second.text, &tag));
      if (!attribute)
        give_up(ctf_errno(dict_));
      print(" %s", attribute.get());
    }
  }

  const char* name_of(ctf_id_t type) const {
    const char* name = ctf_type_name_raw(dict_, type);
    if (!name)
      give_up(ECTF_BADNAME); // The library sets no error for this.
    return name;
  }

  DeclarationTags tags_on(ctf_id_t id) const {
    DeclarationTags found;
    if (!is_btf(dict_))
      return found;
    auto tags = tags_of(dict_, id);
    for (const Tag& tag : tags)
      if (tag.kind == CTF_EXT_K_DECL_TAG)
        found.emplace(tag.item, tag);
    if (tags.error())
      give_up(tags.error());
    return found;
  }

  bool is_untagged(ctf_id_t type) const {
    const char* tag = ctf_type_name_raw(dict_, type);
    return tag && !*tag && has_body(ctf_ext_type_kind_unsliced(dict_, type));
  }

  /// An untagged type is laid out in place, since it cannot be asked for by name.
  void print_named(ctf_id_t type, const char* name) {
    if (!is_untagged(type))
      return print_declaration(type, name);
    print_body(type);
    print_after_body(name);
  }

  void print_declaration(ctf_id_t type, const char* name) const {
    // BTF has a void of its own here, and leaves 0 for what the compiler could not describe.
    const bool is_undescribed = type == 0 && is_btf(dict_);
    if (const Malloced<char> text{
            is_undescribed ? nullptr : ctf_ext_annotated_declaration(dict_, type, name)})
      print("%s", text.get());
    else if (is_undescribed || ctf_errno(dict_) == ECTF_NONREPRESENTABLE)
      print("/* a type that %s cannot describe */ %s", title_of_from(format_of(dict_).from), name);
    else
      give_up(ctf_errno(dict_));
  }

  int depth() const { return static_cast<int>(open_.size()); }

  /// Only lines inside a nested body count against the limits.
  void start_line(int level) {
    if (level > 1) {
      ++nested_lines_;
      indent_bytes_ += static_cast<size_t>(level) * 2;
    }
    if (nested_lines_ > max_nested_lines)
      give_up("its nested members pass the limit of " + std::to_string(max_nested_lines) +
              " lines");
    if (indent_bytes_ > max_indent_bytes)
      give_up("its indentation passes the limit of " + std::to_string(max_indent_bytes) + " bytes");
    print("%*s", level * 2, "");
  }

  void print_body(ctf_id_t type) {
    open_body(type, 0);
    while (!open_.empty())
      if (open_.back().next < open_.back().members.size())
        start_member();
      else
        close_body();
  }

  /// An enum nests nothing, so it is printed whole. Returns whether the body stays open.
  bool open_body(ctf_id_t type, uint64_t base) {
    const int kind = ctf_type_kind(dict_, type);
    const char* tag = name_of(type);
    print_line("%s %s%s{", kind_name(kind), tag, *tag ? " " : "");
    if (kind == CTF_K_ENUM) {
      print_enumerators(type);
      return false;
    }
    if (!open_types_.insert(type).second)
      give_up("its definition loops");
    open_.push_back({type, {}, 0, base, base, true, 0, tags_on(type)});
    if (depth() > 1) // Each tag is as much to print as a line.
      nested_lines_ += open_.back().tags.size();
    auto members = members_of(dict_, type);
    for (const Member& member : members)
      open_.back().members.push_back(member);
    open_.back().error = members.error();
    return true;
  }

  void print_enumerators(ctf_id_t type) {
    auto enumerators = enumerators_of(dict_, type);
    for (const Enumerator& enumerator : enumerators) {
      start_line(depth() + 1);
      print_line("%s = %s,", enumerator.name, constant_of(enumerator).c_str());
    }
    if (enumerators.error())
      give_up(enumerators.error());
    print("%*s}", depth() * 2, "");
  }

  void start_member() {
    const OpenBody& body = open_.back();
    const Member member = body.members[body.next];
    const uint64_t start = body.base + member.bit_offset + extent_of(dict_, member.type).first_bit;
    if (body.is_end_known)
      print_gap("hole", body.end, start, depth());
    start_line(depth());
    if (!is_untagged(member.type))
      print_declaration(member.type, member.name);
    else if (open_body(member.type, start))
      return;
    finish_member();
  }

  void finish_member() {
    OpenBody& body = open_.back();
    const Member& member = body.members[body.next];
    const Extent extent = extent_of(dict_, member.type);
    const uint64_t start = body.base + member.bit_offset + extent.first_bit;
    if (is_untagged(member.type))
      print_after_body(member.name);
    print_tags(body.tags, static_cast<long>(body.next++));
    print_position(start, extent);
    body.is_end_known = extent.is_known && (body.is_end_known || start > body.base);
    body.end = std::max(body.end, start + extent.bits);
  }

  void close_body() {
    const OpenBody& body = open_.back();
    if (body.error)
      give_up(body.error);
    if (body.is_end_known)
      print_gap("padding", body.end, body.base + extent_of(dict_, body.type).bits, depth());
    open_types_.erase(body.type);
    print("%*s}", (depth() - 1) * 2, "");
    print_tags(body.tags, on_the_whole);
    open_.pop_back();
    if (!open_.empty())
      finish_member();
  }

  void end_with_size() const {
    const ssize_t size = ctf_type_size(dict_, subject_);
    const ssize_t alignment = ctf_type_align(dict_, subject_);
    if (size < 0 || alignment == 0 || resolved_kind(dict_, subject_) == CTF_K_FUNCTION)
      print_line(";");
    else if (alignment < 0)
      print_line("; /* size %zd, align unknown */", size);
    else
      print_line("; /* size %zd, align %zd */", size, alignment);
  }

  ctf_dict_t* dict_;
  Place place_;
  ctf_id_t subject_;
  std::vector<OpenBody> open_;
  std::set<ctf_id_t> open_types_;
  size_t nested_lines_ = 0;
  size_t indent_bytes_ = 0;
};

} // namespace

bool render_type(const InputDict& dict, ctf_id_t type) {
  return succeeds([&] { Renderer(dict, type).print_definition(); });
}

bool render_object(const InputDict& dict, const char* name, ctf_id_t type) {
  return succeeds([&] { Renderer(dict, type).print_object(name); });
}

bool render_annotation(const InputDict& dict, const Annotations& all,
                       const Annotation& annotation) {
  if (annotation.is_declaration())
    return succeeds([&] {
      Renderer(dict, annotation.type).print_declared(annotation, all.section_of(annotation.id));
    });
  if (annotation.kind == CTF_EXT_K_DATASEC)
    return print_section(dict, annotation);
  if (annotation.is_tag())
    print_tag_record(annotation);
  else
    print_line("/* a record of kind %d, called %s */", annotation.kind,
               c_string(annotation.name).c_str());
  return true;
}

} // namespace ctftool
