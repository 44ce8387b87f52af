// Slices become integers, function symbols become signatures, and every symbol needs its place in a
// symbol table.
#include "convert/bindings.h"
#include "convert/fitted_types.h"
#include "formats/sun/numbers.h"
#include "formats/sun/sun.h"
#include "query/arrays.h"
#include "query/types.h"

namespace ctf::sun {
namespace {

/// Sun's readers find hidden types too. They take the first integer or float of a name and the last
/// of anything else, so a root type trades places with the namesake that would beat it.
void let_root_types_win(const Dict& dict, std::vector<TypeIndex>& order) {
  IntegerMap<TypeId, TypeId> winners;
  std::vector<TypeId> beaten;
  for (const Type type : dict.own_types()) {
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || !*type.name() || type.kind() == Kind::forward ||
        type.kind() == Kind::function)
      continue;
    const TypeId holder = dict.indexes().names(space).find(type.name());
    if (!holder || (is_number(type.kind()) ? type.id() >= holder : type.id() <= holder))
      continue;
    TypeId& winner = winners[holder];
    if (!winner)
      beaten.push_back(holder);
    if (!winner || !is_number(type.kind()))
      winner = type.id();
  }
  for (const TypeId holder : beaten)
    std::swap(order[dict.own(holder).index.value],
              order[dict.own(winners.find(holder)).index.value]);
}

std::vector<TypeIndex> order_types(const Dict& dict) {
  std::vector<TypeIndex> order = own_order(dict);
  if (!dict.traits().names_repeat)
    let_root_types_win(dict, order);
  // Signatures go back into the function section, unless later types may refer to them.
  order.resize(dict.types().count_without_unlisted_tail());
  return order;
}

void add_slice_offsets(Type container, std::byte* copy) {
  const Record record = container.record();
  for (uint32_t at = 0; at < record.vlen(); ++at)
    if (const Result<Type> type = resolve(*container.owner, record.member(at).type);
        type && type->kind() == Kind::slice) {
      Member member = Record(copy).member(at);
      member.bit_offset += type->record().slice().offset;
      write_member(copy + record.head_size() + at * Record::member_size(record.size()), member,
                   record.size());
    }
}

void put_record(Type type, Rewriter& out) {
  if (type.kind() == Kind::slice)
    return put_slice(type, out);
  std::byte* copy = out.copy(type);
  out.clear(Flag::unlisted);
  if (has_members(type.kind()))
    add_slice_offsets(type, copy);
  if (type.kind() == Kind::function)
    store(copy + Record::name_field, StringRef());
}

void put_respelled(Type type, Rewriter& out) {
  is_number(type.kind()) ? put_number(type, out) : put_record(type, out);
}

/// A dict of this family is written back as it is, unless it is to stand before a new parent.
Fitting fitting_for(const Dict& dict, const WriteRequest& request, const Dialect& dialect) {
  const bool is_written_back =
      dict.traits().names_repeat && (!request.parent || request.parent == dict.parent());
  Fitting fitting{&dialect == &v2 ? "CTF version 2" : "CTF version 3", dialect.ids, family_traits,
                  order_types, is_written_back ? put_record : put_respelled};
  fitting.traits.stored_sizes_in_bits = dict.traits().stored_sizes_in_bits && &dialect == &v2;
  return fitting;
}

class Lowering {
public:
  Lowering(const Dict& dict, const WriteRequest& request, const Dialect& dialect)
      : dict_(dict), request_(request), format_(dialect.records),
        fitting_(fitting_for(dict, request, dialect)), types_(dict, request, fitting_) {}

  Draft run() {
    for (const Type type : types_.types().own_types()) {
      check_items(types_.source_of(type));
      check_offsets(type);
    }

    WrittenBindings bindings = positional_bindings();
    DictRef signatures = spell_out(bindings.functions.entries);
    types_.renumber(bindings.objects.entries);

    Draft draft = types_.draft(std::move(bindings));
    draft.signatures = std::move(signatures);
    if (checksum_) {
      Text remark;
      remark << checksum_remark << Decimal{*checksum_};
      draft.remark = remark.view();
    }
    label_child(draft);
    warn_of_losses();
    return draft;
  }

private:
  void check_items(Type source) const {
    const Kind kind = source.kind();
    if (has_items(kind) && source.record().vlen() > format_.max_vlen())
      types_.refuse(ECTF_DTFULL, source,
                    has_members(kind)        ? "has too many members"
                    : kind == Kind::function ? "has too many arguments"
                                             : "has too many enumerators",
                    format_.max_vlen());
  }

  void check_offsets(Type type) const {
    const Record record = type.record();
    if (has_members(record.kind()) && format_.narrow && record.size() < format_.long_member_size())
      for (uint32_t at = 0; at < record.vlen(); ++at)
        if (record.member(at).bit_offset > UINT16_MAX)
          types_.refuse(EOVERFLOW, types_.source_of(type),
                        "has a member at too high a bit offset for its size", UINT16_MAX);
  }

  WrittenBindings positional_bindings() {
    WrittenBindings bindings;
    const bool has_other_table = request_.symbols && *request_.symbols != dict_.symbols();
    const bool has_added = !dict_.objects().added().empty() || !dict_.functions().added().empty();
    if (!has_other_table && dict_.traits().symbols.has_entry_for_each && !has_added) {
      bindings.objects = stored_entries(dict_.objects());
      bindings.functions = stored_entries(dict_.functions());
      checksum_ = dict_.traits().symbols.checksum;
    } else if (request_.symbols || dict_.symbols().exists()) {
      const SymbolTable symbols = request_.symbols.value_or(dict_.symbols());
      put_in_order(dict_, symbols, true, bindings);
      checksum_ = symbols.checksum();
    } else {
      bindings = named_bindings(dict_, false);
      bindings.variables.clear();
      for (SymbolEntries* symbols : {&bindings.objects, &bindings.functions})
        if (!symbols->is_positional) {
          drops_symbols_ |= !symbols->entries.empty();
          *symbols = {{}, true};
        }
    }
    return bindings;
  }

  /// Readers expect a child to have the label that it was made against, unless it has its own.
  void label_child(Draft& draft) const {
    const IdSpace ids = draft.types->ids();
    const size_t count = draft.types->types().size();
    const bool is_new_child = !dict_.traits().names_repeat || request_.parent;
    if (is_new_child && draft.labels.empty() && !request_.labels && draft.parent_label &&
        *draft.parent_label)
      draft.labels.push_back(
          {draft.parent_label, count == 0 ? TypeId() : ids.id_at(TypeIndex(count - 1))});
  }

  /// Afterwards the entries lead into the dict that is returned.
  DictRef spell_out(std::vector<Binding>& functions) const {
    Rewriter out(dict_, [this](TypeId id) { return types_.new_id(id); });
    for (Binding& symbol : functions) {
      if (!symbol.type)
        continue;
      const Result<Type> function = resolve_function(dict_, symbol.type);
      if (!function)
        fail(function.error().code, "function symbol %s has no usable type 0x%x", symbol.name,
             symbol.type.value);
      check_items(*function);
      put_record(*function, out);
      symbol.type = wide_ids.id_at(out.last());
    }
    return out.finish(wide_ids, {});
  }

  void warn_of_losses() const {
    MessageQueue& messages = dict_.messages();
    if (const size_t count = dict_.variables().size())
      messages.warn("%zu variables are dropped, but for those that are symbols: the format "
                    "has no variable section",
                    count);
    if (dict_.cu_name())
      messages.warn("the CU name %s is dropped: the format has none", dict_.cu_name());
    if (dict_.traits().arrays.order == ArrayOrder::unknown && has_uneven_arrays(dict_))
      messages.warn("array bounds are written as stored, and may be reversed: the input does not "
                    "say whether GCC before 14 made it");
    if (drops_symbols_)
      messages.warn("the types of symbols are dropped: the format needs a symbol table to order "
                    "them by, and none was given");
  }

  const Dict& dict_;
  const WriteRequest& request_;
  const RecordFormat& format_;
  Fitting fitting_;
  FittedTypes types_;
  bool drops_symbols_ = false;
  std::optional<uint32_t> checksum_;
};

} // namespace

Draft lower(const Dict& dict, const WriteRequest& request, const Dialect& dialect) {
  assert(!request.keeps_layout && !request.bindings);
  return Lowering(dict, request, dialect).run();
}

} // namespace ctf::sun
