// A dict: a table of type records, their strings, and names bound to them.
//
// Opening guarantees that every record lies within its section and has a valid kind, and that
// root types have valid names. Type IDs and all other string references are checked when used.
//
// Any number of threads may call const members. Changes need exclusive access.
#pragma once

#include "format/gnu.h"
#include "model/bindings.h"
#include "model/indexes.h"
#include "model/origin.h"
#include "model/symbol_table.h"
#include "support/last_error.h"
#include "support/messages.h"
#include "support/result.h"

namespace ctf {

class Dict;

inline constexpr char placeholder_parent_name[] = "PARENT";

/// A type that is known to exist. The IDs in its record mean what they do in `owner`.
/// It is kept small enough that even a Result of one travels in registers.
struct Type {
  Type() = default;
  Type(const Dict* owner, uint32_t index) : owner(owner), index(index) {}

  const Dict* owner = nullptr;
  uint32_t index = 0; ///< Its place in the owner's records.

  Record record() const;
  TypeId id() const;
  Kind kind() const { return record().kind(); }
  const char* name() const;
  bool is_stored() const;
  /// False for a type that was made for a function symbol, which iteration passes over.
  bool is_listed() const;
  /// The record's info word. In a Sun dict, a named type is root if its name finds it.
  uint32_t info_for_gnu() const;
  Result<Type> follow(TypeId reference) const;
};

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

  static DictRef create();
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

/// Finished types and bindings, to be added to a dict at one stroke.
struct Extension {
  Table<Record> records;
  /// What the records' added string references stand for.
  Table<const char*> names;
  /// By BindingKind.
  std::array<std::vector<Binding>, 3> bindings;
  /// These keep all the above in being.
  std::vector<Buffer> storage;
  std::shared_ptr<const void> names_owner;
};

template <class Function> struct Callback {
  Function* function = nullptr;
  void* argument = nullptr;
};

class Dict {
public:
  Dict(const Dict&) = delete;
  Dict& operator=(const Dict&) = delete;

  /// State that a higher layer keeps with the dict.
  struct Attachment {
    virtual ~Attachment() = default;
  };

  Table<Record> records;
  /// How many of the records came with the dict. These never change.
  uint32_t stored_types = 0;
  /// How many of those, at the end, were made for a Sun file's function symbols.
  uint32_t signature_types = 0;
  Strings strings;
  Indexes indexes{*this};
  Bindings objects{*this, BindingKind::object};
  Bindings functions{*this, BindingKind::function};
  Bindings variables{*this, BindingKind::variable};
  SymbolTable symbols;

  const Dialect* dialect = &gnu::v3;
  /// OpenBSD's producer has its own units for sizes, and its own rule for symbols.
  bool is_from_openbsd = false;
  /// The unindexed symbol sections were not made for `symbols`.
  bool has_foreign_slots = false;
  /// How much of data_source the dict takes up.
  size_t stored_length = 0;
  /// The file's header, for dumps.
  Header header;
  /// The file's sections, in the layout of GNU v3 and the host's byte order.
  std::array<Bytes, section_count> sections;
  /// Sections that had to be inflated or converted.
  std::vector<Buffer> storage;
  Bytes hold(Buffer buffer) { return storage.emplace_back(std::move(buffer)).bytes(); }
  /// What else must live as long as the dict.
  Arena arena;
  std::shared_ptr<Origin> origin;
  Provenance provenance;
  /// What the dict was opened from.
  ctf_sect_t data_source{".ctf", &empty_header, sizeof empty_header, 1};
  ctf_sect_t symbol_source{"", nullptr, 0, 0};
  ctf_sect_t string_source{"", nullptr, 0, 0};

  const char* cu_name = nullptr;
  const char* parent_name = nullptr;
  void* user_data = nullptr;
  mutable LastError last_error;
  mutable MessageQueue messages;
  std::unique_ptr<Attachment> editor;
  std::unique_ptr<Attachment> linker;
  /// Here rather than with the linker, since setting them has no way to fail.
  Callback<ctf_link_variable_filter_f> variable_filter;
  Callback<ctf_link_memb_name_changer_f> name_changer;

  /// All the dict's types then count as stored. A failure changes nothing.
  void extend(Extension extension);

  ctf_dict_t* handle() { return reinterpret_cast<ctf_dict_t*>(this); }

  Bindings& bindings(BindingKind kind) {
    return kind == BindingKind::object     ? objects
           : kind == BindingKind::function ? functions
                                           : variables;
  }

  Dict* parent() const { return parent_.get(); }
  bool is_child() const { return first_id_ != 1; }
  bool lacks_parent() const { return is_child() && !parent_; }
  void become_child() { first_id_ = dialect->parent_max + 2; }
  /// Null detaches, though the dict stays a child.
  Status import(Dict* parent);

  int data_model() const { return data_model_; }
  void set_data_model(int model);
  uint32_t pointer_size() const { return data_model_ == CTF_MODEL_LP64 ? 8 : 4; }
  /// Changes whenever a remembered alignment may have become stale, as after a rollback or import.
  uint64_t layout_epoch() const { return layout_epoch_ + (parent_ ? parent_->layout_epoch_ : 0); }

  void invalidate_layouts() { ++layout_epoch_; }

  /// A number for these types, never 0, that no other dict shares. A rollback, which frees IDs
  /// to mean other types, renews it.
  uint32_t identity() const;
  void renew_identity() { identity_ = 0; }

  void set_symbol_order(endian order);

  bool is_parent_id(ctf_id_t id) const { return id <= dialect->parent_max; }
  bool owns(ctf_id_t id) const { return id - first_id_ < records.size(); }
  TypeId id_at(uint32_t index) const { return first_id_ + index; }
  Type at(uint32_t index) const { return {this, index}; }
  /// The type of an ID that came from id_at.
  Type own(TypeId id) const { return at(id - first_id_); }

  /// Looks in this dict or, for a parent's ID, in its parent.
  Result<Type> find(ctf_id_t id) const {
    if (owns(id)) [[likely]]
      return at(static_cast<uint32_t>(id - first_id_));
    if (!is_child() || !is_parent_id(id))
      return Error{ECTF_BADID};
    if (!parent_)
      return Error{ECTF_NOPARENT};
    if (id - 1 < parent_->records.size())
      return parent_->at(static_cast<uint32_t>(id - 1));
    return Error{ECTF_BADID};
  }

private:
  friend class DictRef;
  static constexpr ctf_header_t empty_header = [] {
    ctf_header_t header{};
    header.cth_preamble = {CTF_MAGIC, CTF_VERSION, 0};
    return header;
  }();

  Dict() = default;
  ~Dict() = default;

  std::shared_ptr<const void> names_owner_;
  TypeId first_id_ = 1;
  int data_model_ = CTF_MODEL_NATIVE;
  uint64_t layout_epoch_ = 1;
  mutable std::atomic<uint32_t> identity_ = 0;
  DictRef parent_;
  std::atomic<size_t> references_ = 0;
};

inline Record Type::record() const { return owner->records[index]; }
inline TypeId Type::id() const { return owner->id_at(index); }
inline const char* Type::name() const { return owner->strings[record().name()]; }
inline bool Type::is_stored() const { return index < owner->stored_types; }
inline bool Type::is_listed() const {
  return owner->stored_types - index - 1 >= owner->signature_types;
}
inline Result<Type> Type::follow(TypeId reference) const { return owner->find(reference); }

} // namespace ctf
