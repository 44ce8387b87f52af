// A depth-first copy with GNU's numbering: a struct gets its ID before its members' types, and
// anything else after what it refers to. Only a struct can therefore close a cycle. The stack is
// explicit, since a kernel's structs refer to each other thousands deep.
#include "edit/copy.h"

#include "edit/conflict.h"
#include "edit/members.h"
#include "edit/types.h"
#include "query/arrays.h"
#include "query/layout.h"
#include "query/lookup.h"
#include "query/loops.h"
#include "query/types.h"

namespace ctf {
namespace {

class Copier {
public:
  Copier(Editor& editor, const Dict& source)
      : editor_(editor), target_(editor.dict()),
        source_types_(source.types().size() +
                      (source.parent() ? source.parent()->types().size() : 0)) {}

  Result<TypeId> run(const Dict& source, TypeId id) {
    CTF_TRY(enter(source, id, 0, false, false));
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.next_field == fields_.size()) {
        CTF_TRY(finish());
        continue;
      }
      const bool is_container = has_members(frame.source.kind());
      const TypeId cited = frame.source.record().id_in(fields_[frame.next_field++]);
      CTF_TRY(enter(*frame.source.owner, cited, is_container ? 0 : frame.links + 1,
                    frame.is_lenient || is_container || frame.source.kind() == Kind::function,
                    is_container));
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

  static uint32_t flag_of(Type type) {
    return type.acts_as_root() ? CTF_ADD_ROOT : CTF_ADD_NONROOT;
  }
  static uint64_t key_of(Type type) { return uint64_t{type.id().value} + 1; }

  TypeId earlier_copy(Type source) const {
    if (const TypeId own = editor_.copy_of(source))
      return own;
    const Editor* of_parent = target_.parent() ? Editor::find(*target_.parent()) : nullptr;
    return of_parent ? of_parent->copy_of(source) : TypeId();
  }

  TypeId reusable_copy(Type source, bool is_member) const {
    // As in GNU, only a member takes an earlier call's struct, union or enum without finding it by
    // name, so nameless ones are otherwise copied once for each call.
    if (!is_member && is_tagged(source.kind()) && !visited_.find(key_of(source)))
      return {};
    const TypeId earlier = earlier_copy(source);
    const Result<Type> copy = target_.find(earlier);
    if (!copy)
      return {};
    // Either side may be a forward that has been defined since.
    const bool is_defined_here = is_member && source.kind() == Kind::forward;
    return copy->kind() == source.kind() || is_defined_here ? earlier : TypeId();
  }

  TypeId remember(Type source, TypeId copy) {
    if (is_tagged(source.kind()))
      visited_[key_of(source)] = true;
    editor_.remember_copy(source, copy);
    return copy;
  }

  /// The target's type that stands for `source` by name, or 0 if one must be added.
  Result<TypeId> namesake_of(Type source) const {
    const Record record = source.record();
    // Like ctf_add_forward, a hidden forward too gives way to a visible name.
    const bool is_hidden = !source.acts_as_root() && record.kind() != Kind::forward;
    if (is_hidden || !*source.name() || !row_of(record.kind()).layout.has_own_name)
      return TypeId();
    const TypeId id = find_own_name(target_, record.name_space(), source.name());
    if (!id || record.kind() == Kind::forward)
      return id;
    if (target_.own(id).kind() == Kind::forward)
      return TypeId();
    // A copy that was grown as GNU grows it must not conflict with its own source.
    if (settings().gnu_compatible && target_.own(id).record().size() > record.size() &&
        target_.own(id).record().vlen() == record.vlen() && id == editor_.copy_of(source))
      return id;
    if (!may_stand_for(target_.own(id), source))
      return Error{ECTF_CONFLICT};
    return id;
  }

  /// Either pushes the type's copy, or a frame that will.
  Status enter(const Dict& scope, TypeId id, size_t links, bool is_lenient, bool is_member) {
    if (!id && is_lenient) {
      copies_.emplace_back();
      return Done{};
    }
    const Type source = CTF_TRY(scope.find(id));
    if (!is_lenient && resolve(scope, id).failed_with(ECTF_NONREPRESENTABLE))
      return Error{ECTF_NONREPRESENTABLE};
    if (const TypeId earlier = reusable_copy(source, is_member)) {
      copies_.push_back(earlier);
      return Done{};
    }
    if (links > source_types_)
      return cycle_at(target_, id);

    TypeId result = CTF_TRY(namesake_of(source));
    if (result && source.kind() != Kind::typedef_) {
      copies_.push_back(remember(source, result));
      return Done{};
    }
    if (has_members(source.kind()))
      result = remember(source, CTF_TRY(add_record(target_, flag_of(source), source.name(),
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
    else if (!result && changes_order(frame.source, cited))
      result = CTF_TRY(add_turned_array(frame.source, cited[0], cited[1]));
    else if (!result)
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
      Member member = source.member(at);
      member.name = target_.intern(source.owner->strings()[member.name]);
      member.type = types[at];
      uint64_t size = copy.record().size();
      if (settings().gnu_compatible) {
        if (at == 0)
          member.bit_offset = 0;
        size = std::max(size, gnu_end_of(member));
      }
      target_.append_member(copy, member, size,
                            !source.is_stored() && source.has(Flag::laid_out_here));
    }
  }

  /// GNU grows a copy to hold each member, as if it were added at that offset.
  uint64_t gnu_end_of(const Member& member) const {
    const Result<Type> type = resolve(target_, member.type);
    const uint64_t size = type ? size_of(target_, *type).value_or(0) : 0;
    return member.bit_offset > INT32_MAX || size > INT32_MAX ? 0 : member.bit_offset / 8 + size;
  }

  Result<TypeId> add_enum_like(Type source) {
    const Record record = source.record();
    const TypeId id = CTF_TRY(add_record(target_, flag_of(source), source.name(), record.kind(),
                                         settings().gnu_compatible ? 4 : record.size()));
    for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
      const Enumerator enumerator = record.enumerator(at);
      const char* name = source.owner->strings()[enumerator.name];
      if (is_refused_enumerator(target_, target_.own(id), name))
        return Error{ECTF_DUPLICATE};
      target_.append_enumerator(target_.own(id), {target_.intern(name), enumerator.value});
    }
    return id;
  }

  /// Whether the type is an array of arrays that would mean another if it were stored the same way.
  bool changes_order(Type source, std::span<const TypeId> cited) const {
    if (source.kind() != Kind::array || settings().gnu_compatible)
      return false;
    const Result<Type> row = target_.find(cited[0]);
    return row && row->kind() == Kind::array &&
           (inner_array_of(source).has_value() != target_.has_inverted_arrays() ||
            row->owner->has_inverted_arrays() != target_.has_inverted_arrays());
  }

  Result<TypeId> add_turned_array(Type source, TypeId row, TypeId index) {
    std::vector<Array> rows;
    CTF_TRY(list_declared_levels(target_, CTF_TRY(target_.find(row)), rows));
    std::vector<Array> levels;
    CTF_TRY(list_declared_levels(*source.owner, source, levels));
    if (levels.size() > limits::turned_bounds)
      return beyond_limit(target_, source.id(), "arrays", limits::turned_bounds);
    if (!target_.has_inverted_arrays())
      std::ranges::reverse(levels);
    TypeId id = rows[0].element;
    for (const Array& level : levels) {
      const Array array{id, index, level.count};
      id = CTF_TRY(add_record(target_, flag_of(source), nullptr, Kind::array, 0, 0,
                              bytes_at(&array, sizeof array)));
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
    // A typedef of the target's may stand for something quite different from the source's.
    if (kind == Kind::slice && cited[0] && !can_be_sliced(target_, cited[0]) &&
        can_be_sliced(*source.owner, source.record().slice().base))
      return Error{ECTF_NOTINTFP};
    const bool has_name = row_of(kind).layout.has_own_name;
    return add_record(target_, flag_of(source), has_name ? source.name() : nullptr, kind,
                      settings().gnu_compatible ? gnu_size_field(record) : record.size(),
                      has_items(kind) ? record.vlen() : 0,
                      scratch_.bytes().subspan(record.head_size()));
  }

  Editor& editor_;
  Dict& target_;
  size_t source_types_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> fields_;
  std::vector<TypeId> copies_;
  /// The structs, unions and enums that this call has copied or matched.
  IntegerMap<uint64_t> visited_;
  Buffer scratch_;
};

} // namespace

Result<TypeId> copy_type(Editor& editor, const Dict& source, TypeId id) {
  return Copier(editor, source).run(source, id);
}

} // namespace ctf
