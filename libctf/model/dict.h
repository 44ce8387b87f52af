// A dict: a table of types, their strings, and names bound to them.
//
// Each job has a part of its own. A dict shows its parts as const, and every change goes through a
// function here that keeps them in step. Type IDs and string references are checked when used.
//
// Any number of threads may call const members. Changes need exclusive access.
#pragma once

#include "model/indexes.h"
#include "model/parts.h"
#include "model/type.h"
#include "model/type_table.h"
#include "support/last_error.h"
#include "support/messages.h"

namespace ctf {

inline constexpr char placeholder_parent_name[] = "PARENT";

/// One counted reference to a dict.
class DictRef {
public:
  DictRef() = default;
  explicit DictRef(Dict* dict);
  DictRef(const DictRef& other) : DictRef(other.dict_) {}
  DictRef(DictRef&& other) noexcept : dict_(other.release()) {}
  DictRef& operator=(DictRef other) noexcept {
    std::swap(dict_, other.dict_);
    return *this;
  }
  ~DictRef();

  static DictRef create(DictParts&& parts = {});
  /// Takes over a reference that release() gave up.
  static DictRef adopt(Dict* dict) {
    DictRef ref;
    ref.dict_ = dict;
    return ref;
  }
  Dict* release() { return std::exchange(dict_, nullptr); }

  Dict* get() const { return dict_; }
  Dict* operator->() const { return dict_; }
  Dict& operator*() const { return *dict_; }
  explicit operator bool() const { return dict_ != nullptr; }

private:
  Dict* dict_ = nullptr;
};

template <class Function> struct Callback {
  Function* function = nullptr;
  void* argument = nullptr;
};

/// What callers and higher layers keep with a dict. The dict itself reads none of it.
struct Attached {
  void* user_data = nullptr;
  std::unique_ptr<Attachment> editor;
  std::unique_ptr<Attachment> linker;
  std::unique_ptr<Attachment> merge_notes;
  /// Here rather than with the linker, since setting them has no way to fail.
  Callback<ctf_link_variable_filter_f> variable_filter;
  Callback<ctf_link_memb_name_changer_f> name_changer;
};

class Dict {
public:
  Dict(const Dict&) = delete;
  Dict& operator=(const Dict&) = delete;

  ctf_dict_t* handle() { return reinterpret_cast<ctf_dict_t*>(this); }

  // The parts.

  const TypeTable& types() const { return types_; }
  const Strings& strings() const { return strings_; }
  const Indexes& indexes() const { return indexes_; }
  const Bindings& bindings(BindingKind kind) const { return bindings_[kind]; }
  const Bindings& objects() const { return bindings(BindingKind::object); }
  const Bindings& functions() const { return bindings(BindingKind::function); }
  const Bindings& variables() const { return bindings(BindingKind::variable); }
  const StoredBindings& labels() const { return labels_; }
  const SymbolTable& symbols() const { return symbols_; }
  const Traits& traits() const { return traits_; }
  const Provenance& provenance() const { return provenance_; }
  const StoredForm& stored_form() const { return form_; }
  /// Queries report through these two, which are safe under threads.
  LastError& last_error() const { return last_error_; }
  MessageQueue& messages() const { return messages_; }
  Attached& attached() { return attached_; }
  const Attached& attached() const { return attached_; }

  // Finding types.

  IdSpace ids() const { return types_.ids(); }
  bool owns(TypeId id) const { return ids().index_of(id).value < types_.size(); }
  Type at(TypeIndex index) const {
    assert(index.value < types_.size());
    return {this, index};
  }
  Type own(TypeId id) const { return at(ids().index_of(id)); }
  OwnTypes own_types() const { return {this, TypeIndex(types_.size())}; }

  /// Looks in this dict or, for a parent's ID, in its parent.
  Result<Type> find(TypeId id) const {
    if (owns(id)) [[likely]]
      return own(id);
    if (!ids().is_inherited(id))
      return Error{ECTF_BADID};
    if (!parent_)
      return Error{ECTF_NOPARENT};
    if (const TypeIndex index = ids().as_parent().index_of(id);
        index.value < parent_->types_.size())
      return parent_->at(index);
    return Error{ECTF_BADID};
  }

  // Parents and names.

  const Dict* parent() const { return parent_.get(); }
  Dict* parent() { return parent_.get(); }
  bool is_child() const { return ids().is_child(); }
  bool lacks_parent() const { return is_child() && !parent_; }
  /// It has no types yet, because its file cannot be read without the parent.
  bool awaits_parent() const { return form_.read_against && !parent_; }
  /// Fails if it awaits its parent.
  void check_readable() const;
  /// What its own file has in place of the parent, or null.
  const Dict* outline() const { return outline_.get(); }
  void import_outline(DictRef outline);
  /// The owner of a type that find gave, to be changed.
  Dict& owner_of(Type type) {
    assert(type.owner == this || type.owner == parent());
    return type.owner == this ? *this : *parent_;
  }
  /// Null detaches, though the dict stays a child. If the dict is read against its parent, marks
  /// are void afterwards.
  Status import(Dict* parent);

  /// Each may be null.
  const char* cu_name() const { return cu_name_; }
  const char* parent_name() const { return parent_name_; }
  void set_cu_name(const char* name) { cu_name_ = name ? keep(name) : nullptr; }
  void set_parent_name(const char* name) { parent_name_ = name ? keep(name) : nullptr; }
  /// A copy that lives as long as the dict.
  const char* keep(std::string_view text) { return texts_.keep(text); }

  // The target.

  int data_model() const { return data_model_; }
  void set_data_model(int model);
  uint32_t pointer_size() const { return data_model_ == CTF_MODEL_LP64 ? 8 : 4; }
  void set_symbol_order(endian order);
  bool is_annotated() const { return traits_.annotated != Annotated::none; }
  /// Whether array types are known to nest inside out.
  bool has_inverted_arrays() const { return traits_.arrays.order == ArrayOrder::inside_out; }

  // What those who remember things about the dict must watch.

  /// Changes whenever a remembered alignment may have become stale, as after a rollback or import.
  uint64_t layout_epoch() const { return layout_epoch_ + (parent_ ? parent_->layout_epoch_ : 0); }
  /// A number for these types, never 0, that no other dict shares. A rollback, which frees IDs
  /// to mean other types, renews it.
  uint32_t identity() const;

  // Changes, in changes.cc. They check none of C's rules. One that throws is undone by restore.

  StringRef intern(const char* text) { return strings_.intern(text); }
  Result<TypeId> append(const RecordHead& head, Bytes payload);
  /// Gives an added type another record under the same name.
  void replace(Type type, const RecordHead& head, Bytes payload);
  /// How the first member was placed decides Flag::laid_out_here.
  void append_member(Type container, const Member& member, uint64_t new_size, bool is_automatic);
  void append_enumerator(Type type, Enumerator enumerator);
  void bind(BindingKind kind, const char* name, TypeId type);
  /// All the dict's types then count as stored, and marks are void. A failure changes nothing.
  void extend(Extension extension);
  /// The next write starts from this string table, and dumps show it.
  void remember_written_strings(Buffer table) noexcept {
    strings_.set_latest_table(std::move(table));
  }

  /// A state that can be returned to: the lengths of everything that only grows.
  struct Mark {
    TypeTable::Mark types;
    Indexes::Mark indexes;
    ByBindingKind<uint32_t> bindings;
  };
  /// Good until it is settled.
  Mark mark() const;
  void settle(const Mark& mark) noexcept { types_.settle(mark.types); }
  /// Stays good while later changes are made.
  Mark lasting_mark();
  Mark first_mark() const { return {{types_.stored_count(), 0}, {}, {}}; }
  void restore(const Mark& mark) noexcept;
  /// As restore, for changes that the caller has seen.
  void roll_back(const Mark& mark) noexcept;

private:
  friend class DictRef;

  explicit Dict(DictParts&& parts);
  ~Dict() = default;

  void invalidate_layouts() { ++layout_epoch_; }
  void read_against(const Dict* parent);
  bool takes_parents_model() const {
    return form_.read_against && provenance_.elf_model == 0 && !symbols_.exists();
  }

  DictRef parent_;
  DictRef outline_;
  TypeTable types_;
  Strings strings_;
  uint64_t layout_epoch_ = 1;
  int data_model_;
  Provenance provenance_;
  Traits traits_;
  Indexes indexes_{*this};
  ByBindingKind<Bindings> bindings_;
  StoredBindings labels_;
  SymbolTable symbols_;
  StoredForm form_;
  const char* cu_name_ = nullptr;
  const char* parent_name_ = nullptr;

  /// What the parts above point into.
  std::vector<Buffer> storage_;
  Arena texts_;
  std::shared_ptr<const void> names_owner_;

  mutable LastError last_error_;
  mutable MessageQueue messages_;
  mutable std::atomic<uint32_t> identity_ = 0;
  std::atomic<size_t> references_ = 0;
  Attached attached_;
};

inline Record Type::record() const { return owner->types()[index]; }
inline TypeId Type::id() const { return owner->ids().id_at(index); }
inline const char* Type::name() const { return owner->strings()[record().name()]; }
inline bool Type::is_stored() const { return index.value < owner->types().stored_count(); }
inline bool Type::has(Flag flag) const { return owner->types().facts().has(index, flag); }
inline DetailList Type::details() const { return owner->types().facts().details().of(index); }
inline bool Type::is_root() const {
  return owner->traits().first_is_root && is_stored() ? holds_repeated_name() : record().is_root();
}
inline bool Type::acts_as_root() const {
  return owner->traits().has_namesakes() ? holds_repeated_name() : record().is_root();
}
inline Result<Type> Type::follow(TypeId reference) const { return owner->find(reference); }

/// Calls `visit` with every string reference that the dict holds.
template <class Visit> void for_each_string_ref(const Dict& dict, Visit visit) {
  for (const Record record : dict.types().records())
    record.for_each_name_field([&](size_t field) { visit(record.name_in(field)); });
  for (const StoredBindings* table : {&dict.labels(), &dict.variables().stored(),
                                      &dict.objects().stored(), &dict.functions().stored()})
    for (size_t at = 0; at < table->names.size(); ++at)
      visit(table->names[at]);
  for (const Detail& detail : dict.types().facts().details().all())
    visit(detail.name);
  const StoredForm& form = dict.stored_form();
  for (const StringRef ref : {form.cu_name, form.parent_name, form.parent_label})
    visit(ref);
}

} // namespace ctf
