// What goes into a dict at one stroke.
#pragma once

#include "model/bindings.h"
#include "model/facts.h"
#include "model/record.h"
#include "model/stored_form.h"
#include "model/strings.h"
#include "model/symbol_table.h"
#include "model/traits.h"

namespace ctf {

/// All that a new dict starts with. Each record must lie whole in memory that outlives the dict,
/// and have a valid kind. The IDs and string references in it may be anything.
struct DictParts {
  IdSpace ids = wide_ids;
  Table<Record> records;
  /// Where the records lie, if they lie together. It is only a hint for the cache.
  Bytes record_bytes;
  Facts facts;
  Strings strings;
  ByBindingKind<StoredBindings> bindings;
  /// Each names the types up to an ID.
  StoredBindings labels;
  SymbolTable symbols;
  Traits traits;
  Provenance provenance;
  int data_model = CTF_MODEL_NATIVE;
  StoredForm form;
  /// For a child whose file has no string that names its parent.
  const char* parent_name = nullptr;

  /// Memory that the dict is to own.
  std::vector<Buffer> storage;
  Arena texts;
  Bytes hold(Buffer buffer) { return storage.emplace_back(std::move(buffer)).bytes(); }
};

/// The finished types and bindings that a link, a merge or a copy adds to a dict.
struct Extension {
  Table<Record> records;
  /// Only for a dict that has no types yet.
  Facts facts;
  /// What the records' added string references stand for.
  Table<const char*> names;
  ByBindingKind<std::vector<Binding>> bindings;
  /// These keep all the above in being.
  std::vector<Buffer> storage;
  std::shared_ptr<const void> names_owner;

  /// Null keeps the dict's own.
  const char* cu_name = nullptr;
  Provenance provenance;
  ArrayTraits arrays;
};

} // namespace ctf
