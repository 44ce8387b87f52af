// Function symbols become signatures, and every symbol needs its place in a symbol table.
#include "convert/bindings.h"
#include "formats/sun/fitting.h"
#include "formats/sun/sun.h"
#include "query/arrays.h"
#include "query/types.h"

namespace ctf::sun {
namespace {

class Lowering {
public:
  Lowering(const Dict& dict, const WriteRequest& request, const Dialect& dialect)
      : dict_(dict), request_(request), format_(dialect.records),
        fitting_(fitting_for(dict, request, dialect)), types_(dict, request, fitting_) {}

  Draft run() {
    for (const Type type : types_.types().own_types()) {
      check_items(type.record(), types_.source_of(type));
      check_offsets(type);
    }

    WrittenBindings bindings = positional_bindings();
    const WrittenBindings earlier = appended_to(bindings);
    DictRef signatures = spell_out(bindings.functions.entries, earlier.functions.entries);
    types_.renumber(bindings.objects.entries);
    for (size_t at = 0; at < earlier.objects.entries.size(); ++at)
      if (TypeId& type = bindings.objects.entries[at].type; !type)
        type = earlier.objects.entries[at].type;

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
  void check_items(Record written, Type source) const {
    const Kind kind = written.kind();
    if (has_items(kind) && written.vlen() > format_.max_vlen())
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

  /// What the parent that is written too says of the same symbols. Otherwise nothing.
  WrittenBindings appended_to(WrittenBindings& own) const {
    WrittenBindings earlier;
    if (!request_.refinements.appends || !request_.symbols)
      return earlier;
    put_in_order(*request_.parent, *request_.symbols, false, earlier);
    own.objects.entries.resize(earlier.objects.entries.size());
    own.functions.entries.resize(earlier.functions.entries.size());
    return earlier;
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
  DictRef spell_out(std::vector<Binding>& functions, std::span<const Binding> earlier) const {
    Rewriter out(dict_, [this](TypeId id) { return types_.new_id(id); });
    for (size_t at = 0; at < functions.size(); ++at) {
      const bool is_own = functions[at].type || earlier.empty();
      const Binding& symbol = is_own ? functions[at] : earlier[at];
      if (!symbol.type)
        continue;
      const Result<Type> function =
          resolve_function(is_own ? dict_ : *request_.parent, symbol.type);
      if (!function)
        fail(function.error().code, "function symbol %s has no usable type 0x%x", symbol.name,
             symbol.type.value);
      check_items(function->record(), *function);
      is_own ? put_record(*function, out) : out.adopt(*function);
      functions[at].type = wide_ids.id_at(out.last());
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
