#include "convert/merged_symbols.h"

#include "convert/merge.h"

namespace ctf {
namespace {

/// The type that some entries agree on.
class Consensus {
public:
  void add(TypeId type) { type_ = !type_ || type_ == type ? type : impossible_id; }
  TypeId type() const { return type_ == impossible_id ? TypeId() : type_; }

private:
  TypeId type_;
};

/// The entries of the names that have several types.
class Disputes {
public:
  Disputes(const Dict& dict, BindingKind kind) {
    const std::vector<Binding>& all = dict.bindings(kind).added();
    for (size_t at = 0; at < all.size(); ++at)
      if (const char* unit = unit_of_binding(dict, kind, at)) {
        const uint64_t key = key_of(number(names_, all[at].name), number(files_, base_name(unit)));
        by_file_[key].add(all[at].type);
        entries_.emplace_back(key, all[at].type);
      }
  }

  bool has(const char* name) const { return names_.find(name) != 0; }

  TypeId take_local(const char* name, const char* file) {
    const uint64_t key = key_of(names_.find(name), files_.find(base_name(file)));
    ++locals_[key];
    return by_file_.find(key).type();
  }

  /// After all the local symbols. Each accounts for one entry, if it is known which.
  void settle_globals() {
    for (const auto& [key, type] : entries_)
      if (uint32_t& locals = locals_[key]; locals > 0 && by_file_.find(key).type())
        --locals;
      else
        globals_[key >> 32].add(type);
  }
  TypeId global(const char* name) const { return globals_.find(names_.find(name)).type(); }

private:
  static uint64_t key_of(uint32_t name, uint32_t file) { return uint64_t{name} << 32 | file; }
  static uint32_t number(NameMap& numbers, const char* name) {
    uint32_t& known = numbers[name];
    return known = known != 0 ? known : numbers.size();
  }
  static const char* base_name(const char* path) {
    const char* slash = std::strrchr(path, '/');
    return slash ? slash + 1 : path;
  }

  NameMap names_;
  NameMap files_;
  std::vector<std::pair<uint64_t, TypeId>> entries_;
  IntegerMap<uint64_t, Consensus> by_file_;
  IntegerMap<uint64_t> locals_;
  IntegerMap<uint64_t, Consensus> globals_;
};

} // namespace

std::vector<TypeId> types_of_merged_symbols(const Dict& merged, BindingKind kind,
                                            const SymbolTable& symbols) {
  const uint32_t wanted = kind == BindingKind::object ? STT_OBJECT : STT_FUNC;
  Disputes disputes(merged, kind);
  std::vector<TypeId> types(symbols.size());
  std::vector<size_t> disputed;
  const char* file = "";
  for (size_t index = 0; index < symbols.size(); ++index) {
    const ElfSymbol symbol = symbols[index];
    file = symbol.type == STT_FILE ? symbol.name : file;
    if (symbol.type != wanted || !symbol.is_counted())
      continue;
    if (!disputes.has(symbol.name)) {
      types[index] = merged.bindings(kind).find(symbol.name);
      continue;
    }
    disputed.push_back(index);
    if (symbol.is_local && *file)
      types[index] = disputes.take_local(symbol.name, file);
  }

  disputes.settle_globals();
  for (const size_t index : disputed)
    if (!symbols[index].is_local)
      types[index] = disputes.global(symbols[index].name);
  std::erase_if(disputed, [&](size_t index) { return types[index] != TypeId(); });
  if (!disputed.empty())
    merged.messages().warn("%zu symbols, such as %s, get no type: the inputs give their names "
                           "several, and nothing says which is theirs",
                           disputed.size(), symbols[disputed[0]].name);
  return types;
}

} // namespace ctf
