// ctftool check: the faults that opening a file does not look for.
#include "annotations.h"
#include "check_annotations.h"
#include "commands.h"
#include "formats.h"
#include "outcome.h"
#include "sound_types.h"
#include "types.h"

#include <algorithm>
#include <cerrno>

namespace tools {
namespace {

class Checker {
public:
  /// The dict's queue must have been reported, since the checks use it.
  explicit Checker(const InputDict& input)
      : input_(input), dict_(input.get()), named_(SoundTypes::for_names(dict_)),
        sized_(SoundTypes::for_sizes(dict_)) {}

  /// Reports each fault, and returns whether there was none.
  bool check_dict() {
    auto types = types_of(dict_);
    for (const ListedType& type : types) {
      check_type(type.id);
      ++type_count_;
    }
    ok_ &= input_.reached_end(types);
    // In BTF the tables only repeat the annotations.
    if (!is_btf(dict_))
      for (const Table& table : binding_tables)
        check_table(table);
    check_labels();
    return ok_;
  }

  size_t type_count() const { return type_count_; }

private:
  /// What complaints are about: a type or, if that is 0, an entry of a table.
  struct Subject {
    const char* noun;
    const char* name;
    ctf_id_t type = 0;
  };

  PRINTF_LIKE(2) void complain(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string text = formatted_list(format, arguments);
    va_end(arguments);
    const auto [noun, name, type] = subject_;
    if (type)
      report_error(input_.place, "type 0x%lx (%s%s%s): %s", type, noun, *name ? " " : "", name,
                   text.c_str());
    else
      report_error(input_.place, "%s '%s': %s", noun, name, text.c_str());
    ok_ = false;
  }

  void complain_of(int code) { complain("%s", ctf_errmsg(code)); }

  /// What is wrong with citing that ID as a type, or null. ID 0 is how producers mark a type that
  /// they cannot describe.
  const char* fault_of(ctf_id_t type) const {
    const int kind = type != 0 ? ctf_ext_type_kind_unsliced(dict_, type) : CTF_K_UNKNOWN;
    if (kind < 0 && ctf_errno(dict_) == ECTF_BADID)
      return "does not exist";
    return kind == CTF_K_UNKNOWN && annotation_at(dict_, type) ? "is no type" : nullptr;
  }

  void check_reference(const char* role, ctf_id_t type) {
    if (const char* fault = fault_of(type))
      complain("its %s is 0x%lx, which %s", role, type, fault);
  }

  /// ctf_type_name_raw gives null where other functions give a stand-in. ctf_ext_name_is_missing
  /// does not know the copy of that which is made when a static library's members are merged.
  void check_name(const char* owner, const char* name) {
    if (!name || std::string_view(name) == "(?)")
      complain("the name of %s lies outside the string table", owner);
  }

  void check_type(ctf_id_t type) {
    const int kind = ctf_ext_type_kind_unsliced(dict_, type);
    const char* name = ctf_type_name_raw(dict_, type);
    subject_ = {kind_name(kind), name ? name : "", type};
    check_name("this type", name);
    if (const ctf_id_t target = ctf_type_reference(dict_, type); target != CTF_ERR)
      check_reference("target", target);
    if (kind == CTF_K_STRUCT || kind == CTF_K_UNION)
      check_members(type);
    else if (kind == CTF_K_ENUM)
      check_enumerators(type);
    else if (kind == CTF_K_FUNCTION)
      check_signature(type);
    else if (kind == CTF_K_ARRAY)
      check_array(type);
    else if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT || kind == CTF_K_SLICE)
      check_width(type);
    check_loops(type);
  }

  /// The least size of a struct that holds the member.
  uint64_t end_of(const Member& member) const {
    const uint64_t offset = member.bit_offset;
    const Extent extent = extent_of(dict_, member.type);
    if (extent.is_known)
      return (offset + extent.first_bit + (extent.may_be_narrower ? 1 : extent.bits) + 7) / 8;
    // A type whose bits are too many to count still has a size in bytes.
    return (offset + 7) / 8 + std::max<ssize_t>(ctf_type_size(dict_, member.type), 0);
  }

  void check_members(ctf_id_t type) {
    const uint64_t size = ctf_type_size(dict_, type);
    auto members = members_of(dict_, type);
    for (const Member& member : members) {
      check_name("a member", member.name);
      if (const char* fault = fault_of(member.type))
        complain("member '%s' has type 0x%lx, which %s", member.name, member.type, fault);
      else if (const uint64_t end = end_of(member); end > size)
        complain("member '%s' ends at byte %" PRIu64 ", beyond the size of %" PRIu64, member.name,
                 end, size);
    }
    if (members.error() == EOVERFLOW)
      complain("a member's offset is impossibly large");
    else if (members.error())
      complain_of(members.error());
  }

  void check_enumerators(ctf_id_t type) {
    auto enumerators = enumerators_of(dict_, type);
    for (const Enumerator& enumerator : enumerators)
      if (!*enumerator.name)
        complain("the enumerator with value %s has no name", enumerator.digits().c_str());
      else
        check_name("an enumerator", enumerator.name);
    if (enumerators.error())
      complain_of(enumerators.error());
  }

  void check_signature(ctf_id_t type) {
    const std::optional<Signature> signature = signature_of(dict_, type);
    if (!signature)
      return complain_of(ctf_errno(dict_));
    check_reference("return type", signature->returns);
    for (size_t at = 0; at < signature->arguments.size(); ++at)
      if (const char* fault = fault_of(signature->arguments[at]))
        complain("argument %zu has type 0x%lx, which %s", at + 1, signature->arguments[at], fault);
  }

  void check_array(ctf_id_t type) {
    ctf_arinfo_t array;
    if (ctf_array_info(dict_, type, &array) < 0)
      return complain_of(ctf_errno(dict_));
    check_reference("element type", array.ctr_contents);
    check_reference("index type", array.ctr_index);
  }

  void check_width(ctf_id_t type) {
    // BTF's slices are made to fit their widths, so only the declared type can be too small.
    const bool is_implied = is_btf(dict_) && ctf_ext_type_kind_unsliced(dict_, type) == CTF_K_SLICE;
    const ssize_t size = ctf_type_size(dict_, is_implied ? ctf_type_reference(dict_, type) : type);
    ctf_encoding_t encoding;
    if (ctf_type_encoding(dict_, type, &encoding) == 0) {
      if (size > 0 && encoding.cte_bits > static_cast<uint64_t>(size) * 8)
        complain("its %u bits do not fit its size of %zd", encoding.cte_bits, size);
    } else if (const int code = ctf_errno(dict_);
               code != ECTF_BADID && code != ECTF_CORRUPT && code != ECTF_NONREPRESENTABLE) {
      // A slice's base that is missing or loops has its own complaint, and an undescribed one is
      // no fault.
      complain_of(code);
    }
  }

  /// Only a message tells a loop from a limit. Takes them all, and returns the last.
  std::string take_messages() const {
    std::string last;
    for (const QueuedMessage& message : messages_of(dict_))
      last = message.text.get();
    return last;
  }

  /// Between them, these three queries follow every chain of references that must end.
  void check_loops(ctf_id_t type) {
    discard_queued(dict_);
    if (named_.has(type) && sized_.has(type) &&
        (ctf_type_align(dict_, type) >= 0 || ctf_errno(dict_) != ECTF_CORRUPT))
      return;
    const std::string reason = take_messages();
    if (reason.empty())
      complain("it cannot be named");
    else if (reason.ends_with("cycle detected"))
      complain("its definition loops");
    else
      complain("it cannot be checked: %s", reason.c_str());
  }

  void check_table(const Table& table) {
    auto bindings = bindings_of(dict_, table);
    for (const auto& [name, type] : bindings) {
      subject_ = {table.entry_noun, name};
      check_name("this entry", name);
      check_reference("type", type);
      const int kind = resolved_kind(dict_, type);
      if (table.holds == Table::functions && kind >= 0 && kind != CTF_K_FUNCTION)
        complain("its type 0x%lx is not a function", type);
    }
    ok_ &= input_.reached_end(bindings);
  }

  void check_labels() {
    const Labels labels(dict_);
    for (const auto& [name, last_type] : labels) {
      subject_ = {"label", name};
      check_name("this label", name);
      check_reference("last type", last_type);
    }
    ok_ &= input_.reached_end(labels);
  }

  const InputDict& input_;
  ctf_dict_t* dict_;
  SoundTypes named_;
  SoundTypes sized_;
  Subject subject_{"", ""};
  size_t type_count_ = 0;
  bool ok_ = true;
};

struct Verdict {
  const char* path;
  bool ok = false;
  size_t types = 0;
  size_t annotations = 0;
  size_t dicts = 0;
};

Verdict check_input(const Input& input) {
  Verdict verdict{input.path(), input.is_complete() && input.archive()};
  if (input.is_complete() && !input.archive())
    report_error(input.path(), "there is nothing to check");
  const auto check = [&](const InputDict& dict) {
    report_queued(dict.place, dict.get());
    Checker checker(dict);
    verdict.ok &= checker.check_dict();
    verdict.ok &= check_annotations(dict, verdict.annotations);
    verdict.types += checker.type_count();
    ++verdict.dicts;
  };
  for (const InputDict& dict : input.dicts()) {
    if (const std::optional<InputDict> outline = dict.outline())
      check(*outline);
    check(dict);
  }
  return verdict;
}

void print_verdict(const Verdict& verdict) {
  const auto [path, ok, types, annotations, dicts] = verdict;
  const std::string others =
      annotations ? formatted(" and %zu annotation%s", annotations, plural(annotations)) : "";
  if (ok)
    print_line("%s: OK, %zu types%s in %zu dict%s", path, types, others.c_str(), dicts,
               plural(dicts));
}

void put_verdict(JsonObject& out, const Verdict& verdict) {
  out.text("file", verdict.path);
  out.flag("ok", verdict.ok);
  out.unsigned_number("types", verdict.types);
  out.unsigned_number("annotations", verdict.annotations);
  out.unsigned_number("dicts", verdict.dicts);
}

bool check_files(const Options& options, std::vector<Verdict>& verdicts) {
  Parents parents(options);
  // A parent that does not open is then reported once.
  const bool are_children = options.operands.size() > 1 && parents.given();
  for (const std::string& path : options.operands) {
    parents.restore_models();
    verdicts.push_back(
        check_input(Input(path.c_str(), options, parents,
                          are_children ? Input::Role::one_of_many : Input::Role::alone)));
    if (!options.json)
      print_verdict(verdicts.back());
  }
  return std::ranges::all_of(verdicts, &Verdict::ok);
}

} // namespace

bool run_check(const Options& options) {
  std::vector<Verdict> verdicts;
  return run_with_outcome(
      options, [&] { return check_files(options, verdicts); },
      [&](JsonObject& out) { out.objects("files", list_in_file, verdicts, put_verdict); });
}

} // namespace tools
