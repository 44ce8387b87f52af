// A depth-first copy with GNU's numbering: a struct gets its ID before its members' types, and
// anything else after what it refers to. Only a struct can therefore close a cycle. The stack is
// explicit, since a kernel's structs refer to each other thousands deep.
#include "build/copy.h"

#include "build/conflict.h"
#include "build/members.h"
#include "build/types.h"
#include "query/lookup.h"
#include "query/types.h"

namespace ctf {
namespace {

class Copier {
public:
  Copier(Editor& editor, const Dict& source)
      : editor_(editor), target_(editor.dict()),
        source_types_(source.records.size() +
                      (source.parent() ? source.parent()->records.size() : 0)) {}

  Result<TypeId> run(const Dict& source, ctf_id_t id) {
    CTF_TRY(enter(source, id, 0, false));
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.next_field == fields_.size()) {
        CTF_TRY(finish());
        continue;
      }
      const bool is_container = has_members(frame.source.kind());
      const TypeId cited = frame.source.record().word(fields_[frame.next_field++]);
      CTF_TRY(enter(*frame.source.owner, cited, is_container ? 0 : frame.links + 1,
                    frame.is_lenient || is_container || frame.source.kind() == Kind::function));
    }
    return copies_.back();
  }

private:
  /// A type whose citations are being copied. Their fields are the tail of fields_, and their
  /// copies so far the tail of copies_.
  struct Frame {
    Type source;
    TypeId result; ///< Known in advance for a struct, or for a typedef that is there already.
    size_t first_field;
    size_t next_field;
    size_t first_copy;
    size_t links;    ///< Since the nearest struct.
    bool is_lenient; ///< Beneath a member or a signature, where CTF's gaps are copied too.
  };

  static uint32_t flag_of(Type type) { return type.record().is_root(); }
  static bool is_anonymous(Type type) { return is_tagged(type.kind()) && !*type.name(); }
  static uint64_t key_of(Type type) { return uint64_t{type.id()} + 1; }

  TypeId earlier_copy(Type source) const {
    if (is_anonymous(source))
      return anonymous_.find(key_of(source));
    if (const TypeId own = editor_.copy_of(source))
      return own;
    const Dict* parent = target_.parent();
    return parent && parent->editor ? Editor::of(*parent).copy_of(source) : 0;
  }

  TypeId remember(Type source, TypeId copy) {
    if (is_anonymous(source))
      anonymous_[key_of(source)] = copy;
    else
      editor_.remember_copy(source, copy);
    return copy;
  }

  /// The target's type that stands for `source` by name, or 0 if one must be added.
  Result<TypeId> namesake_of(Type source) const {
    const Record record = source.record();
    if (!record.is_root() || !*source.name() || record.name_space() == Namespace::none ||
        record.kind() == Kind::function)
      return TypeId{0};
    const TypeId id = find_own_name(target_, record.name_space(), source.name());
    if (id == 0 || record.kind() == Kind::forward)
      return id;
    if (target_.own(id).kind() == Kind::forward)
      return TypeId{0};
    if (!may_stand_for(target_.own(id), source))
      return Error{ECTF_CONFLICT};
    return id;
  }

  /// Either pushes the type's copy, or a frame that will.
  Status enter(const Dict& scope, ctf_id_t id, size_t links, bool is_lenient) {
    if (id == 0 && is_lenient) {
      copies_.push_back(0);
      return Done{};
    }
    const Type source = CTF_TRY(scope.find(id));
    if (!is_lenient && resolve(scope, id).failed_with(ECTF_NONREPRESENTABLE))
      return Error{ECTF_NONREPRESENTABLE};
    if (const TypeId earlier = earlier_copy(source)) {
      copies_.push_back(earlier);
      return Done{};
    }
    if (links > source_types_)
      return too_deep(target_, id);

    TypeId result = CTF_TRY(namesake_of(source));
    if (result != 0 && source.kind() != Kind::typedef_) {
      copies_.push_back(remember(source, result));
      return Done{};
    }
    if (has_members(source.kind()))
      result = remember(source, CTF_TRY(add_record(editor_, flag_of(source), source.name(),
                                                   source.kind(), source.record().size())));
    frames_.push_back(
        {source, result, fields_.size(), fields_.size(), copies_.size(), links, is_lenient});
    source.record().for_each_id_field([this](size_t field) { fields_.push_back(field); });
    return Done{};
  }

  Status finish() {
    const Frame frame = frames_.back();
    const auto cited = std::span(copies_).subspan(frame.first_copy);
    TypeId result = frame.result;
    if (has_members(frame.source.kind()))
      fill_members(frame.source, target_.own(result), cited);
    else if (result == 0)
      result = frame.source.kind() == Kind::enumeration ? CTF_TRY(add_enum_like(frame.source))
                                                        : CTF_TRY(add_like(frame.source, cited));
    frames_.pop_back();
    fields_.resize(frame.first_field);
    copies_.resize(frame.first_copy);
    copies_.push_back(remember(frame.source, result));
    return Done{};
  }

  void fill_members(Type source, Type copy, std::span<const TypeId> types) {
    for (uint32_t at = 0; at < types.size(); ++at) {
      Member member = source.record().member(at);
      member.name = editor_.intern(source.owner->strings[member.name]);
      member.type = types[at];
      if (settings().gnu_compatible && at == 0)
        member.bit_offset = 0;
      editor_.append_member(copy, member, copy.record().size());
    }
  }

  Result<TypeId> add_enum_like(Type source) {
    const Record record = source.record();
    const TypeId id = CTF_TRY(add_record(editor_, flag_of(source), source.name(), record.kind(),
                                         settings().gnu_compatible ? 4 : record.size()));
    for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
      const Enumerator enumerator = record.enumerator(at);
      const char* name = source.owner->strings[enumerator.cte_name];
      if (is_refused_enumerator(target_, target_.own(id), name))
        return Error{ECTF_DUPLICATE};
      editor_.append_enumerator(target_.own(id), editor_.intern(name), enumerator.cte_value);
    }
    return id;
  }

  /// Adds the source's record with its citations replaced.
  Result<TypeId> add_like(Type source, std::span<const TypeId> cited) {
    scratch_.truncate(0);
    scratch_.append({source.record().data(), source.record().length()});
    size_t next = 0;
    source.record().for_each_id_field(
        [&](size_t field) { store(scratch_.data() + field, cited[next++]); });

    const Record record(scratch_.data());
    const Kind kind = record.kind();
    if (kind == Kind::forward && record.name_space() == Namespace::ordinary)
      return Error{ECTF_NOTSUE};
    const bool has_name = kind != Kind::function && record.name_space() != Namespace::none;
    return add_record(editor_, flag_of(source), has_name ? source.name() : nullptr, kind,
                      settings().gnu_compatible ? gnu_size_field(record) : record.size(),
                      kind == Kind::function ? record.vlen() : 0,
                      scratch_.bytes().subspan(record.head_size()));
  }

  Editor& editor_;
  const Dict& target_;
  size_t source_types_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> fields_;
  std::vector<TypeId> copies_;
  /// Anonymous structs, unions and enums are copied afresh by each call.
  IntegerMap<uint64_t> anonymous_;
  Buffer scratch_;
};

} // namespace

Result<TypeId> copy_type(Editor& editor, const Dict& source, ctf_id_t id) {
  return Copier(editor, source).run(source, id);
}

} // namespace ctf
