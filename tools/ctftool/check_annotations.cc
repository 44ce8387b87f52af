// The opener has seen to it that every ID and name is in range.
#include "check_annotations.h"

#include "annotations.h"
#include "types.h"

namespace tools {
namespace {

class AnnotationChecker {
public:
  explicit AnnotationChecker(const InputDict& input) : input_(input), dict_(input.get()) {}

  bool check_all(size_t& count) {
    auto annotations = annotations_of(dict_);
    for (const Annotation& annotation : annotations) {
      subject_ = annotation;
      if (subject_.is_declaration())
        check_declaration();
      else if (subject_.kind == CTF_EXT_K_DATASEC)
        check_section();
      else if (subject_.kind == CTF_EXT_K_DECL_TAG)
        check_declaration_tag();
      else if (subject_.kind == CTF_EXT_K_TYPE_TAG)
        check_type_tag();
      ++count;
    }
    return input_.reached_end(annotations) && ok_;
  }

private:
  PRINTF_LIKE(2) void complain(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string text = formatted_list(format, arguments);
    va_end(arguments);
    report_error(input_.place, "record 0x%lx (%s%s%s): %s", subject_.id,
                 annotation_kind_name(subject_.kind), *subject_.name ? " " : "", subject_.name,
                 text.c_str());
    ok_ = false;
  }

  /// GCC 12 writes a function without a name for each pointer to one.
  void check_declaration() {
    if (!linkage_name(dict_, subject_.id))
      complain("its linkage is none of static, global and extern");
    if (subject_.kind == CTF_EXT_K_FUNC_LINKAGE) {
      if (resolved_kind(dict_, subject_.type) != CTF_K_FUNCTION)
        complain("its type 0x%lx is not a function", subject_.type);
      return;
    }
    if (!*subject_.name)
      complain("it has no name");
    if (annotation_at(dict_, subject_.type))
      complain("its type is 0x%lx, which is no type", subject_.type);
  }

  void check_section() {
    if (!*subject_.name)
      complain("it has no name");
    auto entries = entries_of(dict_, subject_.id);
    for (const auto& [id, size, offset] : entries) {
      const std::optional<Annotation> entry = annotation_at(dict_, id);
      if (!entry || !entry->is_declaration())
        complain("it lists 0x%lx, which is no variable or function", id);
      else if (const uint64_t end = uint64_t{offset} + size; subject_.size && end > subject_.size)
        complain("'%s' ends at byte %" PRIu64 ", beyond the size of %" PRIu64, entry->name, end,
                 subject_.size);
    }
    ok_ &= input_.reached_end(entries);
  }

  /// How many members or parameters a declaration tag has to choose from, if it can be there.
  std::optional<long> items_of(ctf_id_t id) const {
    if (const std::optional<Annotation> target = annotation_at(dict_, id)) {
      ctf_funcinfo_t function{};
      if (target->kind == CTF_EXT_K_FUNC_LINKAGE)
        ctf_func_type_info(dict_, target->type, &function);
      return target->is_declaration() ? std::optional<long>(function.ctc_argc) : std::nullopt;
    }
    const int kind = ctf_type_kind(dict_, id);
    if (kind == CTF_K_STRUCT || kind == CTF_K_UNION)
      return ctf_member_count(dict_, id);
    return kind == CTF_K_TYPEDEF ? std::optional(0L) : std::nullopt;
  }

  void check_declaration_tag() {
    const std::optional<long> items = items_of(subject_.type);
    if (!items)
      complain("it is on 0x%lx, which is no struct, union, typedef, variable or function",
               subject_.type);
    else if (subject_.item < -1 || subject_.item >= *items)
      complain("it is on item %ld of 0x%lx, which has %ld", subject_.item, subject_.type, *items);
  }

  void check_type_tag() {
    const std::optional<Annotation> next = annotation_at(dict_, subject_.type);
    if (next && next->kind != CTF_EXT_K_TYPE_TAG)
      complain("it is on 0x%lx, which is no type", subject_.type);
  }

  const InputDict& input_;
  ctf_dict_t* dict_;
  Annotation subject_{};
  bool ok_ = true;
};

} // namespace

bool check_annotations(const InputDict& dict, size_t& count) {
  return AnnotationChecker(dict).check_all(count);
}

} // namespace tools
